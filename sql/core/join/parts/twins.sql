{{ joins_as_written() }}
-- The twins of a part's profiles, but for the first of each, which stands for them.
select profile, twins.first_row, twins.origin
from {{ routed }} as twins
inner join (select * from {{ profiles }} where weight > 1) as profiles using ({{ key | join(', ') }})
where twins.first_row != profiles.first_row
