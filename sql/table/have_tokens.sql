-- One row: for each of some columns of text, whether a cell is a token such as NA.
select
{% for column in columns %}
    bool_or({{ trimmed('s' ~ column.index) }} in ({{ tokens.not_available | map('literal') | join(', ') }})){{ ',' if not loop.last }}
{% endfor %}
from {{ source }} as source
