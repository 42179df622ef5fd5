select
{% for name, type in columns.items() %}
    cast({{ name }} as {{ type }}) as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
from (values
{% for row in rows or [[none] * columns | length] %}
    ({{ row | map('literal') | join(', ') }}){{ ',' if not loop.last }}
{% endfor %}
) as constants({{ columns | join(', ') }})
{{ 'where false' if not rows }}
