{{ joins_as_written() }}
-- Eq. 22: x is in the lower approximation of a concept X if all of its class R(x) is in X.
-- Eq. 23: x is in the upper approximation if some of R(x) is in X.
-- One row per labelled profile and concept whose upper approximation holds it.
--
-- Both test the membership |R(x) and X| / |R(x)|, which is tally.weight / labelled, without dividing:
-- it must be at least alpha, or above 1 - alpha. The paper's definitions are those of alpha = 1.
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
