{{ joins_as_written() }}
-- For each block and each pattern of one group, the profiles that tolerate the whole pattern.
-- A profile clashes with a digit if both are known and one of their bits differs.
select
    block * {{ size }} + pattern as place,
    everyone & ~(
{% for digit in group %}
    {% set a, bits = digit.field.attribute, range(digit.buckets.bit_length()) %}
        {{ '| ' if not loop.first }}(
            known{{ a }}
            & ({% for bit in bits %}{{ ' | ' if bit }}d{{ a }}_{{ bit }}{% endfor %})
            & ({% for bit in bits %}{{ ' | ' if bit }}xor(d{{ a }}_{{ bit }}, p{{ a }}_{{ bit }}){% endfor %})
        )
{% endfor %}
    ) as word
from {{ planes }} as planes
cross join {{ patterns }} as patterns
