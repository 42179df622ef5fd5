-- Each profile's highest and lowest degree among some pairs.
select x as class_id, max(log_degree) as highest, min(log_degree) as lowest
from {{ pairs }} as pairs
group by x
