-- The verdict on each input row, in input order.
select
    members.row_id,
{% if id %}
    s{{ id.index }},
{% endif %}
    {{ columns | join(', ') }}
from {{ members }} as members
{% if source %}
inner join {{ source }} as source on source.row_id = members.row_id
where source.row_id between {{ rows.start }} and {{ rows.stop - 1 }}
{% endif %}
order by members.row_id
