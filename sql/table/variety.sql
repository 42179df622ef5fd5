-- One row: the number of distinct cells in each column, among some of the rows.
select
{% for column in columns %}
    count(distinct s{{ column.index }}){{ ',' if not loop.last }}
{% endfor %}
from (select * from {{ source }} limit {{ rows }}) as source
