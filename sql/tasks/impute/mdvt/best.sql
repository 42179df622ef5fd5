-- Each missing cell's total over all values, and its best value. Integers are compared, so that a
-- tie is a tie: `score * span + place` orders the values by score and then by place.
select
    row_id,
    max(case when place = 0 then score end) as total,
    max(case when place > 0 then score * {{ span }} + place end) as best
from {{ scores }} as scores
group by row_id
