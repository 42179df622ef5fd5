{{ joins_as_written() }}
{{ filters_as_written() }}
-- One row per missing cell of x and tolerant donor y: a profile that knows the cell, and has x's
-- decision if x has one. It is a donor of the lower round too if it has every known value of x.
{% from 'macros/packed.sql' import field_bits, tolerant, with_profiles %}
with donors as (
    select
        pairs.x,
        pairs.y,
        y.weight,
{% for word in range(words | length) %}
        y.v{{ word }} & ~x.m{{ word }} as offered{{ word }},
{% endfor %}
        ({% for word in range(words | length) %}{{ ' | ' if not loop.first }}(x.m{{ word }} & ~y.m{{ word }}){% endfor %}) = 0 as is_lower
    from {{ with_profiles(pairs, profiles) }}
    where (x.decision = y.decision or x.decision = 0) and {{ tolerant(words) }}
)

select x, y, attribute, cast({{ field_bits('donors', 'offered', words) }} >> shift as int) as code, weight, is_lower
from donors
cross join {{ places }} as places
where {{ field_bits('donors', 'offered', words) }} != 0
