-- One row per concept: the sizes of its approximations and regions (Eq. 24 to 26).
with sizes as (
    select decision as concept, cast(sum(weight) as bigint) as size
    from {{ profiles }} as profiles
    group by decision
),

approximated as (
    select
        concept,
        cast(sum(weight * cast(in_lower as int)) as bigint) as lower,
        cast(sum(weight) as bigint) as upper
    from {{ approximations }} as approximations
    group by concept
),

counted as (
    select code, label, coalesce(size, 0) as size, coalesce(lower, 0) as lower, coalesce(upper, 0) as upper
    from {{ labels }} as labels
    left join sizes on sizes.concept = code
    left join approximated on approximated.concept = code
)

select
    label as decision,
    size,
    lower,
    upper,
    upper - lower as boundary,
    cast(sum(size) over () - upper as bigint) as negative,
    cast(lower as double) / nullif(upper, 0) as accuracy
from counted
order by code
