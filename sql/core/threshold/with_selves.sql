-- Some profiles' highest and lowest degrees, their degrees with themselves included.
select x as class_id, greatest(max(highest), max(log_degree)) as highest, least(min(lowest), min(log_degree)) as lowest
from {{ selves }} as selves
left join {{ extremes }} as extremes on class_id = x
group by x
