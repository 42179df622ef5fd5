-- One row per row. The winner gets its confidence, and the others share the rest by their sizes.
with winners as (
    select
        *,
        case concept{% for concept, share in shares.items() %} when {{ concept }} then {{ (1 - share) | literal }}{% endfor %} end as other_shares
    from {{ predictions }} as predictions
)

select
    row_id
{% for concept, share in shares.items() %}
    , case
        when other_shares = 0 then 1
        when concept = {{ concept }} then confidence
        else (1 - confidence) * {{ share | literal }} / other_shares
    end as p{{ concept }}
{% endfor %}
from winners
