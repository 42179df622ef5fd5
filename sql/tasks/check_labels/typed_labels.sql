-- Each concept's code, and its value as the typed source has it.
select checked.decision as code, min(s{{ decision.index }}) as label
from {{ checked }} as checked
inner join {{ source }} as source on source.row_id = checked.row_id
where checked.decision > 0
group by checked.decision
