-- The cells whose donors, in the lower or the upper round, offer exactly one value. The others are
-- postponed. Only a profile whose votes changed since the last such round can have one.
with offered as (
    select profile, attribute, code
    from {{ votes }} as votes
    where profile in (select profile from {{ votes }} as votes where round >= {{ since }})
    group by profile, attribute, code
    having sum({{ basis }}_rows) > 0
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
