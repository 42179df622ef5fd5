-- Eq. 20: the smaller of min_x max_y P(x,y) and max_x min_y P(x,y), and the first row that has it.
-- No row if no pair has a positive degree.
with extremes as (
    select class_id, max(highest) as highest, min(lowest) as lowest
    from {{ extremes }} as extremes
    where highest is not null
    group by class_id
),

terms as (
    select least(min(highest), max(lowest)) as log_threshold, min(highest) <= max(lowest) + {{ slack | literal }} as by_highest
    from extremes
)

select log_threshold, min(first_row) as first_row
from extremes
cross join terms
inner join {{ profiles }} as profiles on profile = class_id
where abs(case when by_highest then highest else lowest end - log_threshold) <= {{ slack | literal }}
group by log_threshold
