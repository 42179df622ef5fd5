-- Each contender's highest and lowest degree among some of its pairs, and their number as `weight`.
select y as class_id, max(log_degree) as highest, min(log_degree) as lowest, count(*) as weight
from {{ degrees }} as degrees
group by y
