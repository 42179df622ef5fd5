-- One row per run and decision, from their pieces. A run spans `least_number` to `number`.
select
    attribute,
    min(min(lowest)) over (partition by run) as least_number,
    max(max(highest)) over (partition by run) as number,
    decision,
    cast(sum(weight) as bigint) as weight
from {{ runs }} as runs
group by attribute, run, decision
