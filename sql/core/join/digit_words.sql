{{ joins_as_written() }}
-- For each block of profiles and each digit of each attribute, a word with a bit for every
-- profile of the block that tolerates the digit. A slot numbers an attribute's digit.
{% from 'macros/packed.sql' import digit_of %}
with with_digit as (
{% for digit, slot in first_slots.items() %}
    select block * {{ slot_count }} + cast({{ digit_of(digit) }} as int) + {{ slot }} as place, bit_or(bit) as word
    from {{ placed }} group by block, {{ digit_of(digit) }}
    {{ 'union all' if not loop.last }}
{% endfor %}
),

places as (
    select cast(id as int) as block, slot, missing_slot
    from {{ integers(blocks) }} as blocks
    cross join {{ slots }} as slots
)

select
    block,
    slot,
    case
        when slot = missing_slot then cast({{ 2 ** block_size - 1 }} as bigint)
        else coalesce(same.word, 0) | coalesce(missing.word, 0)
    end as word
from places
left join with_digit as same on same.place = block * {{ slot_count }} + slot
left join with_digit as missing on missing.place = block * {{ slot_count }} + missing_slot
