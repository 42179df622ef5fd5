-- The cells of some rows, with their keys.
select cells.*, key
from {{ cells }} as cells
inner join {{ among }} as among on among.row_id = cells.row_id
