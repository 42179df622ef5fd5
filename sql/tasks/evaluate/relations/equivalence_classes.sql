-- Each row's equivalence class, named by its first row, to stand in for a decision.
select row_id, min(row_id) over (partition by {% for column in attributes %}{{ ', ' if not loop.first }}c{{ column.index }}{% endfor %}) as decision
from {{ coded }} as coded
