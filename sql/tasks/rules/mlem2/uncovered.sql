-- A seeded choice of the examples that are in an approximation which its rules do not yet cover.
{% from 'macros/scrambled.sql' import scrambled %}
{% from 'tasks/rules/seeds.sql' import UNCOVERED_SEED %}
select {{ scrambled('first_row', UNCOVERED_SEED) }} as draw, {{ columns | join(', ') }}
from {{ covering }} as examples
where {{ 'in_lower = 1 and not certainly' if of_lower else 'false' }}
{% for word in upper_words %}
    or upper{{ word }} != covered{{ word }}
{% endfor %}
order by draw, first_row
limit {{ most }}
