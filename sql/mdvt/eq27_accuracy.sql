-- Eq. 27: the mean over rows of |E(x) and R(x)| / |E(x) or R(x)|, where a row's decision is its
-- class E(x). Without a tally, R is the identity. Integers add up to the same in any order.
{% set unit = 2 ** 40 %}
with overlap as (
{% if tally %}
    select
        max(x.decision) as decision,
        max(x.weight) as weight,
        sum(tally.weight) as class_size,
        sum(tally.weight * cast(tally.decision = x.decision as int)) as common
    from {{ tally }} as tally
    inner join {{ class_ids }} as x on x.class_id = tally.class_id
    group by x.profile
{% else %}
    select decision, 1 as weight, 1 as class_size, 1 as common from {{ labels }}
{% endif %}
)

select cast(sum(weight * {{ huge('floor(cast(common as double) / (size + class_size - common) * %d)' % unit) }}) as double) / {{ unit }} / sum(weight)
from overlap
inner join (select decision, count(*) as size from {{ labels }} group by decision) as sizes
    on sizes.decision = overlap.decision
