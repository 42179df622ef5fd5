-- About one profile in `every`, chosen by a seeded hash.
{% from 'macros/scrambled.sql' import scrambled %}
select {{ columns | join(', ') }}
from {{ profiles }} as profiles
where {{ scrambled('first_row', 1) }} % {{ every }} = 0
order by first_row
