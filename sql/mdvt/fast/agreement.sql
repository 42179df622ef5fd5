{{ joins_as_written() }}
{{ filters_as_written() if pairs }}
-- Eq. 18 on packed profiles, where one bit count per word replaces a join of the pairs' cells.
-- It starts each pair's degree as ln N(x,y), and drops the pairs with N = 0. Without `pairs`, each
-- profile is paired with itself.
{% from 'macros/packed.sql' import shared, with_profiles %}
select x, y, ln(cast(shared as double) / {{ attributes }}) as log_degree
from (
{% if pairs %}
    select pairs.x, pairs.y, {{ shared(words) }} as shared
    from {{ with_profiles(pairs, profiles) }}
{% else %}
    select profile as x, profile as y, {{ shared(words, 'x', 'x') }} as shared from {{ profiles }} as x
{% endif %}
) as pairs
where shared > 0
