-- The few extremes that Eq. 20 needs: those within `slack` of a term, each with its first row.
with near as (
    select highest, lowest, first_row
    from {{ extremes }} as extremes
    inner join {{ profiles }} as profiles on profile = class_id
    where highest <= (select min(highest) from {{ extremes }}) + {{ (2 * slack) | literal }}
        or lowest >= (select max(lowest) from {{ extremes }}) - {{ (2 * slack) | literal }}
)

select highest, min_by(lowest, first_row) as lowest, min(first_row) as first_row
from near
where highest <= (select min(highest) from near) + {{ (2 * slack) | literal }}
group by highest

union all

select min_by(highest, first_row), lowest, min(first_row)
from near
where lowest >= (select max(lowest) from near) - {{ (2 * slack) | literal }}
group by lowest
