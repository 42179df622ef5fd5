{{ joins_as_written() }}
-- Eq. 15 before it is scaled, for some missing cells and the values in `weights`.
select row_id, place, cast(sum(weight) as hugeint) as score
from {{ row_patterns }} as row_patterns
inner join {{ weights }} as weights on weights.pattern = row_patterns.pattern
group by row_id, place
