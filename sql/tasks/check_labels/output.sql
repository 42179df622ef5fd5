-- One row per input row, in input order.
select
    checked.row_id,
{% if id %}
    s{{ id.index }},
{% endif %}
    own.label as decision,
    other.label as suggested,
    probability,
    doubtful
from {{ checked }} as checked
left join {{ labels }} as own on own.code = checked.decision
left join {{ labels }} as other on other.code = checked.suggested
{% if id %}
inner join {{ source }} as source on source.row_id = checked.row_id
{% endif %}
order by checked.row_id
