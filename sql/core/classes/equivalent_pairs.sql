-- The pairs of profiles that share a class.
select x.profile as x, y.profile as y
from {{ class_ids }} as x
inner join {{ class_ids }} as y on y.class_id = x.class_id
