-- Each profile's highest and lowest degrees so far, with some more of its extremes taken in.
select class_id, max(highest) as highest, min(lowest) as lowest
from (
    select class_id, highest, lowest from {{ bounds }}
    union all select class_id, highest, lowest from {{ more }}
) as extremes
group by class_id
