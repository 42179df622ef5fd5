-- The fills among some candidates, row after row.
select row_id, attribute, label
from {{ cells }} as cells
where chosen
order by row_id
