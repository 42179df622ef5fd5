-- A sample of the profiles, each with the number that it stands for. The emptiest and the most
-- repeated ones can have most of the pairs, so they are all taken.
{% from 'macros/scrambled.sql' import scrambled %}
with notable as (
    (select profile from {{ profiles }} as profiles order by weight desc, profile limit {{ notable }})
    union
    (
        select profile from {{ profiles }} as profiles
        order by {% for word in range(words | length) %}{{ ' + ' if not loop.first }}cast(bit_count(m{{ word }}) as int){% endfor %}, profile
        limit {{ notable }}
    )
)

select profiles.*, case when notable.profile is null then {{ every }} else 1 end as stands_for
from {{ profiles }} as profiles
left join notable on notable.profile = profiles.profile
where notable.profile is not null or {{ scrambled('first_row', 2) }} % {{ every }} = 0
