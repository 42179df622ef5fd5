-- Eq. 22 and 23: one row per labelled profile and concept whose upper approximation holds it.
-- With alpha = 1, membership >= alpha is inclusion and membership > 1 - alpha is overlap.
select profile, decision, weight, concept, in_lower
from (
    select
        x.profile,
        x.decision,
        x.weight,
        tally.decision as concept,
        tally.weight * {{ alpha.denominator }} >= labelled * {{ alpha.numerator }} as in_lower,
        tally.weight * {{ alpha.denominator }} > labelled * {{ alpha.denominator - alpha.numerator }} as overlaps_enough
    from {{ tally }} as tally
    inner join {{ class_sizes }} as sizes on sizes.class_id = tally.class_id
    inner join {{ class_ids }} as x on x.class_id = tally.class_id
    where tally.decision > 0 and x.decision > 0
) as tested
where in_lower or overlaps_enough
