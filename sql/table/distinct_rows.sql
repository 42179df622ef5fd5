-- Each combination of cells that some columns have.
select distinct {% for column in columns %}s{{ column.index }}{{ ', ' if not loop.last }}{% endfor %}

from {{ source }} as source
