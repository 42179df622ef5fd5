-- Eq. 27: a relation's accuracy is the mean over rows of |E(x) and R(x)| / |E(x) or R(x)|.
--
-- `labels` gives each row its equivalence class E(x) as its decision, so the tally counts the rows
-- that R(x) and E(x) have in common. Without a tally, R is the identity. The ratios are added as
-- whole multiples of 1 / `unit`, which give the same sum in any order.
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

select cast(sum(weight * cast(floor(cast(common as double) / (size + class_size - common) * {{ unit }}) as hugeint)) as double) / {{ unit }} / sum(weight)
from overlap
inner join (select decision, count(*) as size from {{ labels }} group by decision) as sizes
    on sizes.decision = overlap.decision
