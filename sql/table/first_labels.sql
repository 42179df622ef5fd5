-- The first label of each of some columns, in the order of text.
select attribute, min(label) as label
from {{ spread.rowset }} as known
where attribute in ({{ attributes | join(', ') }})
group by attribute
