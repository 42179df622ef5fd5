-- One row per input row, with cells that SQL can filter, sort and average.
{% from 'macros/value_read.sql' import value_read %}
select
    source.row_id
{% for column, code in columns %}
    , {{ value_read(column, code, types.get(column.index, 'double')) }} as s{{ column.index }}
{% endfor %}
from {{ source }} as source
inner join {{ coded }} as coded on coded.row_id = source.row_id
