-- One row per profile that has a decision: its codes, whether its own concept's lower approximation
-- holds it, and a bit for each concept whose upper approximation does.
with memberships as (
    select
        profile,
        max(cast(in_lower as int)) as in_lower
{% for word in upper_words %}
        , bit_or(case when concept // {{ bits }} = {{ word }} then cast(1 as bigint) << (concept % {{ bits }}) else 0 end) as upper{{ word }}
{% endfor %}
    from {{ approximations }} as approximations
    group by profile
)

select
    first_row,
    weight,
    profiles.decision,
{% for column in attributes %}
    c{{ column.index }},
{% endfor %}
{% for word in upper_words %}
    upper{{ word }},
{% endfor %}
    in_lower
from {{ coded }} as coded
inner join {{ profiles }} as profiles on first_row = row_id
inner join memberships on memberships.profile = profiles.profile
