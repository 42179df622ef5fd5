{{ joins_as_written() }}
-- C(a,u,b,v) where a and b are in different groups: for some `pairs` of groups, or for all.
-- The rows are counted by their two patterns, and each pattern is then taken apart into its cells.
with counted as (
{% if pairs is none %}
    {% set patterns = [] %}
    {% for _, first in groups %}{{ patterns.append('g%d + %d' % (loop.index0, first)) or '' }}{% endfor %}
    select one, other, cast(sum(weight) as bigint) as weight
    from (
        select one, unnest(patterns) as other, weight
        from (
            select unnest(patterns) as one, patterns, weight
            from (select [{{ patterns | join(', ') }}] as patterns, weight from {{ patterned }}) as listed
        ) as ones
    ) as pairs
    where one < other
    group by one, other
{% endif %}
{% for g, h in pairs or [] %}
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
