-- The rows that have each cell of a column together with each spelling of the decision.
select s{{ column.index }}, cast(s{{ decision.index }} as string) as spelling, count(*) as weight
from {{ source }}
group by s{{ column.index }}, s{{ decision.index }}
