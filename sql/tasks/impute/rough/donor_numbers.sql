-- The numbers that each candidate's donors hold, whether observed or filled in an earlier round.
with donors as (
    select x, y, offers.attribute, offers.code, offers.weight
    from {{ offers }} as offers
    inner join {{ cells }} as cells on profile = x and cells.attribute = offers.attribute and cells.code = offers.code
    where is_lower or basis != 'lower'
),

-- All of a donor's rows hold its fill.
numbers as (
    select profile, attribute, number, weight from {{ numbers }} as numbers
    union all
    select profile, attribute, number, null from {{ fills }} as fills where number is not null
)

select x as owner, donors.attribute, code, number, cast(sum(coalesce(numbers.weight, donors.weight)) as bigint) as weight
from donors
inner join numbers on numbers.profile = y and numbers.attribute = donors.attribute
group by x, donors.attribute, code, number
