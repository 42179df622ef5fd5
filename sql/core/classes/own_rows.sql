-- Every row is in its own class. Its copies are there too, if its degree with itself is high enough.
select
    profile as class_id,
    decision,
{% if graded %}
    case when log_degree >= {{ cut | literal }} then weight else 1 end as weight,
    log_degree as highest,
    log_degree as lowest,
    {{ huge('null') }} as strongest
{% else %}
    weight
{% endif %}
{% if fuzzy %}
    , {{ huge(log_of_zero * scale) }} as log_apart
{% endif %}
from {{ profiles }} as profiles
{% if graded %}
left join {{ selves }} as selves on x = profile
{% endif %}
