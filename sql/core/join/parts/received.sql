-- The rows that were sent to a part, by its own numbers. Twins were usually sent the same, so
-- without `twins` only the first one's rows are kept.
select * exclude (own) replace (own as profile)
from (
    select profiles.profile as own, unnest(sent)
    from {{ sent }} as routed
    inner join (
        select profile, first_row from {{ profiles }}
        {{ 'union all select profile, first_row from ' ~ twins if twins }}
    ) as profiles on profiles.first_row = routed.first_row
) as received
