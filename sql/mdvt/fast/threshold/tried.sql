-- The highest and lowest degrees of some contenders, now that all their pairs have been seen.
select class_id, max(highest) as highest, min(lowest) as lowest
from (
    select class_id, highest, lowest from {{ contenders }}
    union all select class_id, highest, lowest from {{ contended }}
) as extremes
group by class_id
