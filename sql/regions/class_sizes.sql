-- One row per granule: the size of its class, with and without the rows that have no decision.
select
    granule,
    cast(sum(weight) as bigint) as class_size,
    cast(sum(weight * cast(decision > 0 as int)) as bigint) as labelled
from {{ tally }} as tally
group by granule
