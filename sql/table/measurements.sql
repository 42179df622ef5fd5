-- As distinct_values, for one typed column that will be cut. Each of its values has one spelling,
-- and none needs a code of its own, so nothing is parsed or ranked. Adding 0 turns -0 into 0.
{% from 'macros/parse.sql' import magnitude, missing_magnitude %}
with counted as (
    select s{{ column.index }}, count(*) as weight from {{ source }} group by s{{ column.index }}
),

read as (
    select *, 0 + {{ magnitude(column) }} as number from counted
)

select {{ column.index }} as attribute, number, '' as word, cast({{ '0 + ' if column.is_float }}s{{ column.index }} as string) as label, weight
from read
where {{ missing_magnitude(column, 'number', tokens) }} is null
