-- The highest and lowest degree above 0 of each probe, and of the conflicts.
select probe, max(log_degree) as highest, min(log_degree) as lowest, is_whole
from {{ wanted }} as wanted
inner join {{ degrees }} as degrees using (x, y)
group by probe, is_whole
