-- The quality and its evidence at every threshold. Each line holds from just above the line before
-- it up to its own threshold. A row is positive while the threshold is above its strongest conflict,
-- and alone while it is above its highest degree with any other labelled row.
with counted as (
    select
        log_degree,
        {{ labelled }} - cast(sum(in_conflict) over reached as bigint) as positive,
        {{ labelled }} - cast(sum(accompanied) over reached as bigint) as alone
    from {{ steps }} as steps
    window reached as (order by log_degree range between {{ slack | literal }} preceding and unbounded following)
)

select
    least(exp(max(log_degree)), 1) as threshold,
    max(log_degree) as log_threshold,
    positive,
    cast(positive as double) / {{ labelled }} as quality,
    positive - alone as confirmed,
    alone
from counted
group by positive, alone
order by positive, alone
