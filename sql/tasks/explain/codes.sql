-- One row's codes.
select {% for column in attributes %}c{{ column.index }}, {% endfor %}decision
from {{ coded }} as coded
where row_id = {{ row }}
