{{ joins_as_written() }}
{{ filters_as_written() }}
-- The candidates that are tolerant on all attributes, and not only on those that the join used.
{% from 'macros/packed.sql' import tolerant %}
select pairs.x, pairs.y
from {{ pairs }} as pairs
inner join {{ profiles }} as x on x.profile = pairs.x
inner join {{ profiles }} as y on y.profile = pairs.y
where {{ tolerant(words) }}
