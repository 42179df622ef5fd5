-- Every row is in its own class, whatever its degree with itself.
select
    profile as granule,
    decision,
    cast(1 as bigint) as weight
{% if graded %}
    , cast(null as double) as highest
    , cast(null as double) as lowest
    , {{ huge('null') }} as strongest
{% endif %}
{% if fuzzy %}
    , {{ huge(log_of_zero * scale) }} as log_apart
{% endif %}
from {{ profiles }} as profiles
