-- One row per value that fills some cell of a column, in the column's type.
select distinct cast(label as {{ column.type }}) as s{{ column.index }}
from {{ cells }} as cells
where chosen and attribute = {{ column.index }}
