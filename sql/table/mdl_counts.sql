-- One row per (value of a column, decision), over the rows that know both. Beyond `most` values,
-- neighbouring values are merged into that many runs of equal weight. A run spans the values from
-- `least_number` to `number`.
{% from 'macros/parse.sql' import magnitude, missing_magnitude %}
with known as (
    select number, code as decision, weight
    from (select *, 0 + {{ magnitude(column) }} as number from {{ pairs }} as pairs) as read
    inner join {{ decisions }} as decisions on decisions.spelling = read.spelling
    where code > 0 and {{ missing_magnitude(column, 'number', tokens) }} is null
),

runs as (
    select
        {% if column.size > most %}
        (sum(weight) over (order by number) - 1) * {{ most }} // {{ source_rows - column.missing }} as run,
        {% else %}
        number as run,
        {% endif %}
        *
    from known
)

select
    {{ column.index }} as attribute,
    min(min(number)) over (partition by run) as least_number,
    max(max(number)) over (partition by run) as number,
    decision,
    cast(sum(weight) as bigint) as weight
from runs
group by run, decision
