-- One row per (value of a column, decision), over the rows that know both.
with pairs as (
    select
        cast(s{{ column.index }} as string) as value_spelling,
        cast(s{{ decision.index }} as string) as decision_spelling,
        count(*) as weight
    from {{ source }}
    group by s{{ column.index }}, s{{ decision.index }}
)

select
    readings.attribute,
    readings.number,
    decisions.code as decision,
    cast(sum(pairs.weight) as bigint) as weight
from pairs
inner join {{ readings }} as readings
    on readings.attribute = {{ column.index }} and readings.spelling = value_spelling
inner join {{ decisions }} as decisions on decisions.spelling = decision_spelling
where readings.missing_code is null and decisions.code > 0
group by readings.attribute, readings.number, decisions.code
