{{ joins_as_written() }}
-- C(a,u,b,v) for the attributes of some pairs of groups, from the counts of their patterns.
with counted as (
{% for g, h in pairs %}
    select g{{ g }} + {{ groups[g][1] }} as one, g{{ h }} + {{ groups[h][1] }} as other, cast(sum(weight) as bigint) as weight
    from {{ patterned }} group by g{{ g }}, g{{ h }}
    {{ 'union all' if not loop.last }}
{% endfor %}
),

by_value as (
    select one, attribute as b, code as v, cast(sum(counted.weight) as bigint) as weight
    from counted
    inner join {{ digits }} as digits on pattern = other
    group by one, attribute, code
)

select attribute as a, code as u, b, v, cast(sum(by_value.weight) as bigint) as together
from by_value
inner join {{ digits }} as digits on pattern = one
group by attribute, code, b, v
