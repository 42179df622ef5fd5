-- One row: for each column of a coded batch, its missing cells and then its unseen ones.
select
{% for name, column in columns.items() %}
    count(case when {{ name }} < 1 then 1 end),
    count(case when {{ name }} = {{ column.size }} then 1 end){{ ',' if not loop.last }}
{% endfor %}
from {{ coded }} as coded
