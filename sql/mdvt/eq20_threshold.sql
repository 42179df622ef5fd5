-- Eq. 20: the threshold is the smaller of min over x of max over y of P(x,y), and max over x of
-- min over y of P(x,y). One row, with the first row x that has that degree; none if no P(x,y) > 0.
--
-- `extremes` holds each x's highest and lowest degree in each chunk of its pairs. Degrees within
-- `slack` of each other count as equal.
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
