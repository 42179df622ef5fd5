-- The least and the greatest finite number of each of some columns.
select attribute, min(number) as lowest, max(number) as highest
from {{ spread.rowset }}
where attribute in ({{ attributes | join(', ') }}) and abs(number) < cast('inf' as double)
group by attribute
