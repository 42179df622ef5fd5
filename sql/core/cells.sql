-- The coded table in long form: one row per cell.
{% set codes = [] %}
{% for column in attributes %}{{ codes.append('cast(greatest(c%d, 0) as bigint) * %d + %d' % (column.index, stride, column.index)) or '' }}{% endfor %}
select row_id, cast(cell % {{ stride }} as int) as attribute, cast({{ div('cell', stride) }} as int) as code
from (select row_id, {{ unnest(array(codes)) }} as cell from {{ coded }} as coded) as cells
