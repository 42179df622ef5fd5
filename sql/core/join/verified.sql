{{ joins_as_written() }}
{{ filters_as_written() }}
-- The candidates that are tolerant on all attributes, and not only on those that the join used.
-- Where parts share pairs, only those that no earlier part has: see parts/routed.sql.
{% from 'macros/packed.sql' import tolerant, with_profiles %}
select pairs.x, pairs.y
from {{ with_profiles(pairs, profiles) }}
where {{ tolerant(words) }}
{{ 'and (x.elsewhere & y.elsewhere) = 0' if shares_pairs }}
