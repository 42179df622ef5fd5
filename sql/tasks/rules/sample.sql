-- One row per example that a seeded share of the rows includes, with how often it does.
{% from 'macros/scrambled.sql' import scrambled %}
select copies, {{ columns | join(', ') }}
from (
    select *, greatest({{ least }}, floor(weight * {{ share | literal }} + {{ scrambled('first_row', 3) }} / 2147483648e0)) as copies
    from {{ examples }}
) as examples
where copies > 0
order by first_row
