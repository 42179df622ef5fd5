-- The doubtful rows whose labels are least probable, with their ids and codes.
with worst as (
    select * from {{ checked }} as checked where doubtful order by probability, row_id limit {{ limit }}
)

select
    worst.row_id,
    {{ 'cast(s%d as string)' % id.index if id else 'null' }} as id,
    worst.decision,
    suggested,
    probability
{% for column in attributes %}
    , c{{ column.index }}
{% endfor %}
from worst
inner join {{ coded }} as coded on coded.row_id = worst.row_id
{% if id %}
inner join {{ source }} as source on source.row_id = worst.row_id
{% endif %}
order by probability, worst.row_id
