-- The upper end of each interval but the last, for intervals of equal width.
select attribute, lowest + (highest / {{ bins }} - lowest / {{ bins }}) * (id + 1) as cut
from {{ ranges }} as ranges
cross join range({{ bins - 1 }}) as steps(id)
order by attribute, cut
