-- One row per class: its size, with and without the rows that have no decision, and whether it has
-- several decisions.
select
    class_id,
    cast(sum(weight) as bigint) as class_size,
    cast(sum(weight * cast(decision > 0 as int)) as bigint) as labelled,
    max(decision) as last_decision,
    min(nullif(decision, 0)) < max(decision) as is_mixed
from {{ tally }} as tally
where weight > 0
group by class_id
