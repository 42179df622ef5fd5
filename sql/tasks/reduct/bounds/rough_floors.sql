-- A floor under each profile's ln P(x,x), on a subset of the attributes. A missing cell's factor is
-- the sum of its squared probabilities, which is at least 1 / the number of values.
-- A profile that knows none of the subset has no degree above 0, and is left out.
{% from 'macros/packed.sql' import shared %}
select
    profile,
    log_agreement,
    log_agreement
{% for field in incomplete %}
    - cast((m{{ field.word }} & {{ field.mask }}) = 0 as double) * ln({{ field.size }})
{% endfor %}
    as log_floor
from (
    select *, ln(cast(known as double) / {{ attributes }}) as log_agreement
    from (select *, {{ shared(words, 'x', 'x') }} as known from {{ profiles }} as x) as counted
    where known > 0
) as profiles
