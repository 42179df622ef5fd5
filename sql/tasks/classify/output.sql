-- One row per new row, in input order.
select predictions.row_id, {{ 's%d, ' % id.index if id }}label, confidence, matched, predictions.rule, reason
from {{ predictions }} as predictions
inner join {{ labels }} as labels on labels.concept = predictions.concept
left join {{ reasons }} as reasons on reasons.rule = predictions.rule
{% if id %}
inner join {{ source }} as source on source.row_id = predictions.row_id
{% endif %}
order by predictions.row_id
