{{ joins_as_written() }}
{{ filters_as_written() }}
-- Stefanowski and Tsoukias: y is tolerant with x, and knows all that x knows.
select pairs.x, pairs.y
from {{ pairs }} as pairs
inner join {{ profiles }} as x on x.profile = pairs.x
inner join {{ profiles }} as y on y.profile = pairs.y
where
{% for word in range(words | length) %}
    {{ 'and ' if not loop.first }}(x.m{{ word }} & y.m{{ word }}) = x.m{{ word }}
{% endfor %}
