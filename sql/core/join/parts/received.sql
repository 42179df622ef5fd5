-- The rows that were sent to a part, by its own numbers. Twins were sent the same, so only the
-- first one's rows are kept.
select * exclude (own) replace (own as profile)
from (
    select profiles.profile as own, unnest(sent)
    from {{ sent }} as routed
    inner join {{ profiles }} as profiles on profiles.first_row = routed.first_row
) as received
