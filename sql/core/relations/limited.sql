{{ joins_as_written() }}
{{ filters_as_written() }}
-- Wang: tolerant profiles that share a known attribute, or that both know nothing.
{% from 'macros/packed.sql' import shared %}
select pairs.x, pairs.y
from {{ pairs }} as pairs
inner join {{ profiles }} as x on x.profile = pairs.x
inner join {{ profiles }} as y on y.profile = pairs.y
where {{ shared(words) }} > 0
    or ({% for word in range(words | length) %}{{ ' | ' if not loop.first }}x.m{{ word }} | y.m{{ word }}{% endfor %}) = 0
