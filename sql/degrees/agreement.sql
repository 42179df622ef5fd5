{{ joins_as_written() }}
{{ filters_as_written() }}
-- Eq. 18: each pair's degree so far, ln N(x,y). A pair that shares no known value has degree 0.
{% from 'profiles/packed.sql' import shared %}
select x, y, ln(cast(shared as double) / {{ attributes }}) as log_degree
from (
    select pairs.x, pairs.y, {{ shared(words) }} as shared
    from {{ pairs }} as pairs
    inner join {{ profiles }} as x on x.profile = pairs.x
    inner join {{ profiles }} as y on y.profile = pairs.y
) as pairs
where shared > 0
