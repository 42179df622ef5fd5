{{ joins_as_written() }}
{{ filters_as_written() }}
-- One row per missing cell of x and tolerant donor y: a profile that knows the cell, and has x's
-- decision if x has one. It is a donor of the lower round too if it has every known value of x.
{% from 'macros/packed.sql' import tolerant %}
{% from 'core/relations/holder.sql' import part %}
with donors as (
    select
        pairs.x,
        pairs.y,
        y.weight,
{% for word in range(words | length) %}
        y.v{{ word }} & ~x.m{{ word }} as offered{{ word }},
{% endfor %}
        ({% for word in range(words | length) %}{{ ' | ' if not loop.first }}(x.m{{ word }} & ~y.m{{ word }}){% endfor %}) = 0 as is_lower
    from {{ pairs }} as pairs
    inner join {{ profiles }} as x on x.profile = pairs.x
    inner join {{ profiles }} as y on y.profile = pairs.y
    where (x.decision = y.decision or x.decision = 0) and {{ tolerant(words) }}
)

select x, y, attribute, cast({{ part('donors', 'offered', words) }} >> shift as int) as code, weight, is_lower
from donors
cross join {{ places }} as places
where {{ part('donors', 'offered', words) }} != 0
