-- One row per new row, in input order.
select verdicts.row_id, {{ 's%d, ' % id.index if id }}label, confidence, matched, verdicts.rule, reason
from {{ verdicts }} as verdicts
inner join {{ labels }} as labels on labels.concept = verdicts.concept
left join {{ reasons }} as reasons on reasons.rule = verdicts.rule
{% if id %}
inner join {{ source }} as source on source.row_id = verdicts.row_id
{% endif %}
order by verdicts.row_id
