-- Eq. 20's two terms, over the profiles whose pairs have all been seen.
select min(highest), max(lowest)
from {{ bounds }} as bounds
where class_id in (select profile from {{ tried }})
