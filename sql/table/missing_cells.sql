-- One row: the number of missing cells in each attribute.
select
{% for column in attributes %}
    count_if(c{{ column.index }} < 1){{ ',' if not loop.last }}
{% endfor %}
from {{ coded }} as coded
