-- The label and number of each wanted code.
select known.attribute, known.code, label, number
from {{ values }} as known
inner join {{ wanted }} as wanted on wanted.attribute = known.attribute and wanted.code = known.code
