-- Cuts the profiles into ranges that each hold about `most` alive ones (see alive.sql).
select min(first_profile), max(last_profile)
from (
    select *, sum(last_profile - first_profile + 1) over (order by first_profile) as so_far
    from {{ prefixes }} as prefixes
    where prefix in (select prefix from {{ reached }})
) as alive
group by {{ div('so_far', most) }}
order by 1
