-- For concepts.sql to add up: the rows of each concept, and those in its approximations.
select decision as concept, cast(sum(weight) as bigint) as size, 0 as lower, 0 as upper
from {{ profiles }} as profiles
group by decision

union all

select concept, 0, cast(sum(weight * cast(in_lower as int)) as bigint), cast(sum(weight) as bigint)
from {{ approximations }} as approximations
group by concept
