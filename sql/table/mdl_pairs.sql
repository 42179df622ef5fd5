-- The rows that have each number of a column together with each decision, where both are known.
{% from 'macros/parse.sql' import magnitude, missing_magnitude %}
with pairs as (
    select s{{ column.index }}, cast(s{{ decision.index }} as string) as spelling, count(*) as weight
    from {{ source }}
    group by s{{ column.index }}, s{{ decision.index }}
)

select {{ column.index }} as attribute, number, code as decision, weight
from (select *, 0 + {{ magnitude(column) }} as number from pairs) as read
inner join {{ decisions }} as decisions on decisions.spelling = read.spelling
where code > 0 and {{ missing_magnitude(column, 'number', tokens) }} is null
