-- The start of each cell, in some columns of text.
select
{% for column in columns %}
    substr({{ trimmed('s' ~ column.index) }}, 1, {{ length }}) as s{{ column.index }}{{ ',' if not loop.last }}
{% endfor %}
from {{ source }} as source
