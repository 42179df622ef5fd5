-- Each profile's highest and lowest degrees so far, with its pairs with some more contenders taken in.
select class_id, max(highest) as highest, min(lowest) as lowest
from (
    select class_id, highest, lowest from {{ bounds }}
    union all select x, log_degree, log_degree from {{ degrees }}
) as degrees
group by class_id
