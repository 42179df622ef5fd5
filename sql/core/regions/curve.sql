-- Quality at every threshold. A row is positive while the threshold is above its strongest
-- conflict, so each line holds from just above the line before it up to its own threshold.
with steps as (
    select log_degree, sum(weight) as weight
    from (select log_degree, weight from {{ conflicts }} union all select 0, 0) as conflicts
    group by log_degree
),

counted as (
    select
        log_degree,
        {{ labelled }} - cast(sum(weight) over (
            order by log_degree range between {{ slack | literal }} preceding and unbounded following
        ) as bigint) as positive
    from steps
)

select
    least(exp(max(log_degree)), 1) as threshold,
    max(log_degree) as log_threshold,
    positive,
    cast(positive as double) / {{ labelled }} as quality
from counted
group by positive
order by positive
