-- Eq. 20's two terms, over the contenders that were tried. All their pairs have been seen.
select min(highest), max(lowest)
from {{ bounds }} as bounds
where class_id in (select profile from {{ tried }})
