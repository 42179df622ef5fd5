-- The labelled profiles whose class holds a row of another decision.
with decisions as (
    select class_id
    from {{ tally }} as tally
    where decision > 0 and weight > 0
    group by class_id
    having min(decision) < max(decision)
)

select x.*
from {{ class_ids }} as x
inner join decisions on decisions.class_id = x.class_id
where x.decision > 0
