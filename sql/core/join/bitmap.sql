{{ joins_as_written() }}
{{ filters_as_written() }}
-- One row per x and block with some tolerant y. Each x meets only the blocks that its prefix
-- reached, and each further group clears bits of the word.
with step_0 as (
    select profile as x, {% for group, _, _ in steps %}g{{ group }}, {% endfor %}block, word
    from {{ reached }} as reached
    inner join {{ xs }} as xs on path >> {{ prefix_shift }} = prefix
)
{% for group, group_words, patterns in steps %}

, step_{{ loop.index }} as (
    select * from (
        select x, {% for later, _, _ in steps[loop.index:] %}g{{ later }}, {% endfor %}block, step.word & tolerating.word as word
        from step_{{ loop.index0 }} as step
        inner join {{ group_words }} as tolerating on tolerating.place = block * {{ patterns }} + g{{ group }}
    ) as step
    {# Dropping the empty words costs as much as a step does, so only every other step does it. #}
    {{ 'where word != 0' if loop.index is even and not loop.last }}
)
{% endfor %}

select x, {{ span.start }} + block * {{ block_size }} as first_y, word
from step_{{ steps | length }}
where word != 0
{# By bands of 2^9 neighbouring xs, as in tiled.sql, and by block (always below 65536) within a band. #}
-- This order changes no result, but lets later lookups stay in the processor's cache.
order by (x >> 9) * cast(65536 as bigint) + block
