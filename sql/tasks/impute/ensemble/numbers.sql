-- One row per slice of a continuous column and step: the observed number at that quantile.
{% from 'macros/parse.sql' import interval_code %}
with coded as (
    select
        number,
        min(label) as label,
        sum(weight) as weight,
        {{ interval_code('number', slices) }} as code
    from {{ distinct_values }}
    where attribute = {{ column.index }}
    group by number
),

ranked as (
    select
        *,
        sum(weight) over (partition by code order by number) as reached,
        sum(weight) over (partition by code) as total
    from coded
)

select
    {{ position }} as target,
    code,
    cast(id as int) as step,
    number,
    label,
    {{ interval_code('number', column.cuts) }} as interval_code
from ranked
cross join {{ integers(steps) }} as steps
where (2 * id + 1) * total > {{ 2 * steps }} * (reached - weight)
    and (2 * id + 1) * total <= {{ 2 * steps }} * reached
