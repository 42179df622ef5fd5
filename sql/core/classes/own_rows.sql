-- The start of the tally. Every row is in its own class. Its copies, the other rows of its profile,
-- are there too unless the profile's degree with itself is below the threshold.
select
    profile as class_id,
    decision,
{% if graded %}
    case when log_degree >= {{ cut | literal }} then weight else 1 end as weight,
    -- The highest degree with another row, so a profile without copies has none yet.
    case when weight > 1 then log_degree end as highest,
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
