-- Rows with some columns in other types.
select * replace (
{% for name, type in casts.items() %}
    cast({{ name | identifier }} as {{ type }}) as {{ name | identifier }}{{ ',' if not loop.last }}
{% endfor %}
)
from {{ rows }} as given
