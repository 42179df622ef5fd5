-- Some profiles turned on their side, a block at a time. For each bit of each attribute's digit, a
-- word says which of the block's profiles have that bit set. `everyone` has them all.
{% from 'macros/packed.sql' import digit_of %}
with placed as (
    select
        cast((profile - {{ span.start }}) // {{ block_size }} as int) as block,
        cast(1 as bigint) << ((profile - {{ span.start }}) % {{ block_size }}) as own_bit
{% for group in groups %}
    {% for digit in group %}
        , {{ digit_of(digit) }} as d{{ digit.field.attribute }}
    {% endfor %}
{% endfor %}
    from {{ ys }} as ys
)

select
    block,
    bit_or(own_bit) as everyone
{% for group in groups %}
    {% for digit in group %}
        {% for bit in range(digit.buckets.bit_length()) %}
    , bit_or(own_bit * ((d{{ digit.field.attribute }} >> {{ bit }}) & 1)) as d{{ digit.field.attribute }}_{{ bit }}
        {% endfor %}
    {% endfor %}
{% endfor %}
from placed
group by block
