-- One row per concept: the values that an attribute-concept cell of this column stands for in it.
select decision, list_sort(list(code)) as codes
from (select distinct decision, c{{ column.index }} as code from {{ examples }}) as cells
where code > 0
group by decision
order by decision
