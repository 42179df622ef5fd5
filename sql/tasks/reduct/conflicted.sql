-- The labelled profiles whose class holds a row of another decision.
with decisions as (
    select granule
    from {{ tally }} as tally
    where decision > 0 and weight > 0
    group by granule
    having min(decision) < max(decision)
)

select x.*
from {{ granules }} as x
inner join decisions on decisions.granule = x.granule
where x.decision > 0
