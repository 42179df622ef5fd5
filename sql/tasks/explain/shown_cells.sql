-- One row per cell of a few rows, with its value's label and its factor in the degree with x.
select cells.row_id, cells.attribute, cells.kind, label, {{ 'factor' if factors else 'null' }}
from {{ cells }} as cells
left join {{ values }} as known on known.attribute = cells.attribute and known.code = cells.code
{% if factors %}
left join {{ factors }} as factors on factors.y = cells.row_id and factors.attribute = cells.attribute
{% endif %}
