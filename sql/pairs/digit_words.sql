{{ joins_as_written() }}
-- For each block of profiles and each digit of each attribute, a word with a bit for every
-- profile of the block that tolerates the digit. A slot numbers an attribute's digit.
{% from 'profiles/packed.sql' import digit_of %}
{% set items = [] %}
{% for digit, slot in first_slots.items() %}{{ items.append('start + cast(%s as int) + %d' % (digit_of(digit), slot)) or '' }}{% endfor %}
with placed as (
    select bit, {{ unnest(array(items)) }} as place
    from (
        select
            *,
            cast({{ div('profile - ' ~ span.start, block_size) }} * {{ slot_count }} as int) as start,
            cast(1 as bigint) << ((profile - {{ span.start }}) % {{ block_size }}) as bit
        from {{ ys }} as ys
    ) as ys
),

holders as (
    select place, bit_or(bit) as word from placed group by place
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
left join holders as same on same.place = block * {{ slot_count }} + slot
left join holders as missing on missing.place = block * {{ slot_count }} + missing_slot
