-- One row: the mean length of each column's cells, among some of the rows.
select
{% for column in columns %}
    avg(length(s{{ column.index }})){{ ',' if not loop.last }}
{% endfor %}
from (select * from {{ source }} limit {{ rows }}) as source
