-- One row per known cell of a column. Only a discretised column's cells have a number.
{% from 'macros/parse.sql' import magnitude %}
select
    coded.row_id,
    cast(greatest(decision, 0) as int) as decision,
    {{ column.index }} as attribute,
    cast(c{{ column.index }} as int) as code,
    {{ 'cast(null as double)' if column.cuts is none else magnitude(column) }} as number,
    1 as weight
from {{ coded }} as coded
{% if column.cuts is not none %}
inner join {{ source }} as source on source.row_id = coded.row_id
{% endif %}
where c{{ column.index }} > 0
