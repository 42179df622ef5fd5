{{ joins_as_written() }}
{{ filters_as_written() if pairs }}
-- Eq. 18: each pair's degree so far, ln N(x,y). A pair that shares no known value has degree 0.
{% from 'macros/packed.sql' import shared %}
select x, y, ln(cast(shared as double) / {{ attributes }}) as log_degree
from (
{% if pairs %}
    select pairs.x, pairs.y, {{ shared(words) }} as shared
    from {{ pairs }} as pairs
    inner join {{ profiles }} as x on x.profile = pairs.x
    inner join {{ profiles }} as y on y.profile = pairs.y
{% else %}
    select profile as x, profile as y, {{ shared(words, 'x') }} as shared from {{ profiles }} as x
{% endif %}
) as pairs
where shared > 0
