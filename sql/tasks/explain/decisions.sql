-- Each row's decision as text, for the rows that have one.
select row_id, cast(label as string) as label
from {{ rows }} as decided
inner join {{ labels }} as labels on code = decision
