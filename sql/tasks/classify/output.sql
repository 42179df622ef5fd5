-- One row per new row, in input order.
select
    predictions.row_id,
{% if id %}
    s{{ id.index }},
{% endif %}
    label,
    confidence,
    matched,
    predictions.rule,
    case
        when predictions.rule is null then {{ no_reason | literal }}
        else concat_ws('; ', heaviest.reason, second.reason, third.reason)
    end as reason
from {{ predictions }} as predictions
inner join {{ labels }} as labels on labels.concept = predictions.concept
left join {{ reasons }} as heaviest on heaviest.rule = predictions.rule
left join {{ reasons }} as second on second.rule = rule_2
left join {{ reasons }} as third on third.rule = rule_3
{% if id %}
inner join {{ source }} as source on source.row_id = predictions.row_id
{% endif %}
order by predictions.row_id
