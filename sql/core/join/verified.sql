{{ joins_as_written() }}
{{ filters_as_written() }}
-- The candidates that are tolerant on all attributes, and not only on those that the join used.
{% from 'macros/packed.sql' import tolerant, with_profiles %}
select pairs.x, pairs.y
from {{ with_profiles(pairs, profiles) }}
where {{ tolerant(words) }}
