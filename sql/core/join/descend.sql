{{ joins_as_written() }}
{{ filters_as_written() }}
-- Walks down the tree of patterns. One row per (prefix, block), with a word of the block's
-- profiles that tolerate the prefix.
with level_0 as (
{% if reached %}
    select * from {{ reached }} as reached
{% else %}
    select cast(0 as bigint) as prefix, block, everyone as word from {{ planes }}
{% endif %}
)
{% for prefixes, group_words, patterns in levels %}

, level_{{ loop.index }} as (
    select child.prefix, block, parent.word & tolerating.word as word
    from level_{{ loop.index0 }} as parent
    inner join (
        select * from {{ prefixes }} where last_profile >= {{ xs.start }} and first_profile < {{ xs.stop }}
    ) as child
        on child.prefix >> {{ bits }} = parent.prefix
    inner join {{ group_words }} as tolerating on tolerating.place = block * {{ patterns }} + pattern
    where (parent.word & tolerating.word) != 0 and last_profile >= {{ span.start }} + block * {{ block_size }}
)
{% endfor %}

select * from level_{{ levels | length }}
