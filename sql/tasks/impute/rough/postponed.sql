-- The values that the tolerant donors of each cell that is still missing offer.
select profile, attribute, code, cast(sum(weight) as bigint) as weight
from {{ votes }} as votes
group by profile, attribute, code
having sum(weight) > 0
