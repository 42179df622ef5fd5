-- Each profile's block, and its bit in that block's words.
select
    cast({{ div('profile - ' ~ span.start, block_size) }} as int) as block,
    cast(1 as bigint) << ((profile - {{ span.start }}) % {{ block_size }}) as bit
    {% for word in range(words | length) %}, v{{ word }}{% endfor %}

from {{ ys }} as ys
