-- For numbers spelt in full: the most digits before the point and after it, and whether any is
-- infinite. NaN is a missing cell.
select
    coalesce(max(length(regexp_extract({{ cell }}, '^-?(\d+)', 1))), 0),
    coalesce(max(length(split_part({{ cell }}, '.', 2))), 0),
    coalesce(bool_or({{ cell }} like '%Infinity'), false)
from {{ rows }}
