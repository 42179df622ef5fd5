-- One row: for each of some columns of a coded batch, an example of its unseen cells.
select
{% for name, column in columns.items() %}
    min(case when {{ name }} = {{ column.size }} then {{ trimmed('cast(s%d as string)' % column.index) }} end){{ ',' if not loop.last }}
{% endfor %}
from {{ coded }} as coded
inner join {{ source }} as source on source.row_id = coded.row_id
