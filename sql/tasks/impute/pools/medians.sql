-- One row per owner and value: its donors' rows, and the lower median of their numbers, if any.
{% from 'macros/spread.sql' import running %}
with counted as (
    select owner, attribute, code, number, cast(sum(weight) as bigint) as weight
    from {{ spread.rowset }} as numbers
    group by owner, attribute, code, number
)

select owner, attribute, code, number, cast(total_weight as bigint) as weight
from {{ running('counted', spread, part, are_distinct=true) }}
where 2 * weight_so_far >= total_weight and 2 * (weight_so_far - weight) < total_weight
