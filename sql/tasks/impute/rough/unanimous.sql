{{ joins_as_written() }}
-- The cells whose donors, in the lower or the upper round, offer exactly one value. The others are
-- postponed. Only a cell whose votes changed since the last such round can be one.
with changed as (
    select distinct profile, attribute from {{ votes }} as votes where round >= {{ since }}
),

offered as (
    select profile, attribute, code
    from {{ votes }} as votes
    inner join changed using (profile, attribute)
    group by profile, attribute, code
    having sum(weight) > 0
)

select
    profile,
    attribute,
    min(code) as code,
    cast(1 as double) as degree,
    true as is_best,
    {{ basis | literal }} as basis
from offered
group by profile, attribute
having count(*) = 1
