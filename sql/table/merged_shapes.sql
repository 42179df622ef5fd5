-- Each column's shape from those of its pieces, with the span of its values if all are integers.
select
    attribute,
    sum(size) as size,
    sum(known) as known,
    case when bool_and(are_integers) then max(highest) - min(lowest) + 1 end as integer_span,
    min(case_example),
    min(spacing_example),
    min(lowest),
    max(highest),
    min(lowest_other),
    max(highest_other)
from {{ shapes }} as shapes
group by attribute
