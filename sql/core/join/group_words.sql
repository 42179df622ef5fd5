{{ joins_as_written() }}
-- For each block and each pattern of one group, the profiles that tolerate the whole pattern.
--
-- A profile clashes with a digit if both are known and one of their bits differs. The pattern's bits
-- are spread into words of all ones or all zeros, to be compared with planes.sql's 63 at a time.
{% set patterns = group[-1].stride * (group[-1].buckets + 1) %}
with patterns as (
    select
        cast(id as int) as pattern
{% for digit in group %}
    {% set value = '(id // %d %% %d)' % (digit.stride, digit.buckets + 1) %}
        , -cast({{ value }} > 0 as bigint) as known{{ digit.field.attribute }}
    {% for bit in range(digit.buckets.bit_length()) %}
        , -(({{ value }} >> {{ bit }}) & 1) as p{{ digit.field.attribute }}_{{ bit }}
    {% endfor %}
{% endfor %}
    from range({{ patterns }}) as numbers(id)
)

select
    block * {{ patterns }} + pattern as place,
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
cross join patterns
