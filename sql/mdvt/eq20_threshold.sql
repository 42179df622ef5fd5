-- Eq. 20: the threshold is the smaller of min over x of max over y of P(x,y), and max over x of
-- min over y of P(x,y). One row, with the first row x that has that degree; none if no P(x,y) > 0.
--
-- `extremes` holds each x's first_row, and its highest and lowest degree. Degrees within `slack` of
-- each other count as equal.
with terms as (
    select least(min(highest), max(lowest)) as log_threshold, min(highest) <= max(lowest) + {{ slack | literal }} as by_highest
    from {{ extremes }} as extremes
)

select log_threshold, min(first_row) as first_row
from {{ extremes }} as extremes
cross join terms
where abs(case when by_highest then highest else lowest end - log_threshold) <= {{ slack | literal }}
group by log_threshold
