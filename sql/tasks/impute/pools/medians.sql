-- One row per owner and value: its donors' rows, and the lower median of their numbers, if any.
with counted as (
    select owner, attribute, code, number, cast(sum(weight) as bigint) as weight
    from {{ numbers }} as numbers
    group by owner, attribute, code, number
),

running as (
    select
        *,
        sum(weight) over (partition by owner, attribute, code order by number rows unbounded preceding) as so_far,
        sum(weight) over (partition by owner, attribute, code) as total
    from counted
)

select owner, attribute, code, number, cast(total as bigint) as weight
from running
where 2 * so_far >= total and 2 * (so_far - weight) < total
