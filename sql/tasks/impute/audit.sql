-- The candidates as users read them: by row, then by column, the chosen one first.
select row_id, name, label, degree, chosen, basis
from {{ cells }} as cells
inner join {{ names }} as names on names.attribute = cells.attribute
order by row_id, cells.attribute, chosen desc, degree desc, code, label
