{{ joins_as_written() }}
{{ filters_as_written() }}
-- For each sampled x, the attributes that tell it from its nearest rival: the profile of another
-- decision that the subset in `masks` leaves in x's class, and that the fewest attributes keep out.
{% from 'macros/differences.sql' import differences, discerning %}
with rivals as (
    select
        x.first_row as x,
        y.first_row as y,
{% for tops, lower in words %}
        {{ '+ ' if not loop.first }}cast(bit_count({{ discerning(relation, loop.index0, tops, lower) }}) as bigint)
{% endfor %}
        as distance
    from {{ marked }} as y
    cross join {{ sample }} as x
    where x.decision != y.decision
{% for mask in masks %}
    {% if mask %}
        and ({{ differences(relation, loop.index0) }} & {{ mask }}) = 0
    {% endif %}
{% endfor %}
),

-- One number orders the rivals by distance and then by row, which is below 2^40.
nearest as (
    select x, min(distance * {{ 2 ** 40 }} + y) % {{ 2 ** 40 }} as y from rivals where distance > 0 group by x
)

select distinct
{% for tops, lower in words %}
    {{ discerning(relation, loop.index0, tops, lower) }}{{ ',' if not loop.last }}
{% endfor %}
from {{ marked }} as y
inner join nearest on nearest.y = y.first_row
inner join {{ sample }} as x on x.first_row = nearest.x
