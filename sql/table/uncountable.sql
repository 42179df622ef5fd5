-- A row, if there is one, whose duration is too fine or too long to be a bigint of another unit.
{% set cell, most = 's' ~ column.index, (2 ** 63 - 1) // factor %}
select row_id
from {{ source }} as source
where {{ cell }} % {{ divisor }} != 0 or {{ cell }} not between -{{ most }} and {{ most }}
limit 1
