-- The upper end of each interval but the last, for intervals of equal width.
select attribute, lowest + (highest / {{ bins }} - lowest / {{ bins }}) * (id + 1) as cut
from (
    select attribute, min(number) as lowest, max(number) as highest
    from {{ distinct_values }}
    where attribute in ({{ attributes | join(', ') }}) and abs(number) < cast('inf' as double)
    group by attribute
) as ranges
cross join {{ integers(bins - 1) }} as steps
order by attribute, cut
