-- The quality and its evidence at every threshold. Each line holds from just above the line before
-- it up to its own threshold. A row is positive while the threshold is above its strongest conflict,
-- and alone while it is above its highest degree with any other labelled row.
with nearest as (
    select max(x.weight) as weight, max(highest) as log_degree
    from {{ tally }} as tally
    inner join {{ profiles }} as x on profile = class_id
    where tally.decision > 0 and x.decision > 0 and highest is not null
    group by profile
),

steps as (
    select log_degree, sum(in_conflict) as in_conflict, sum(accompanied) as accompanied
    from (
        select log_degree, weight as in_conflict, 0 as accompanied from {{ conflicts }}
        union all select log_degree, 0, weight from nearest
        union all select 0, 0, 0
    ) as degrees
    group by log_degree
),

counted as (
    select
        log_degree,
        {{ labelled }} - cast(sum(in_conflict) over reached as bigint) as positive,
        {{ labelled }} - cast(sum(accompanied) over reached as bigint) as alone
    from steps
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
