-- The coded table with 0 for every kind of missing cell.
select
    row_id,
{% for column in attributes %}
    {% set code = 'c' ~ column.index %}
    {{ 'greatest(' ~ code ~ ', cast(0 as tinyint)) as ' ~ code if column.has_kinds else code }},
{% endfor %}
    greatest(decision, 0) as decision
from {{ coded }} as coded
