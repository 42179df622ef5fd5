-- One row per input row: the numbers and times that came as text, for explain to quote.
select row_id{% for column in columns %}, s{{ column.index }}{% endfor %}

from {{ source }} as source
