-- The labels of some columns, in the order of their codes.
select attribute, label
from {{ values }} as known
where attribute in ({{ attributes | join(', ') }})
order by attribute, code
