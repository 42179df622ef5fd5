-- The cells that a shard has of each column.
select attribute, {{ part }} as part, cast(sum(weight) as bigint) as weight
from {{ values }} as known
group by attribute
