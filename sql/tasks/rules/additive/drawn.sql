-- A seeded choice of each concept's rows, in the given `shares`. The hash is below 2^31.
{% from 'macros/scrambled.sql' import scrambled %}
{% from 'tasks/rules/seeds.sql' import DRAW_SEED %}
select *
from {{ coded }} as coded
where decision > 0
{% if shares | min < 1 %}
    and {{ scrambled('row_id', DRAW_SEED) }} < case decision
    {% for share in shares %}
        when {{ loop.index }} then {{ (share * 2 ** 31) | int }}
    {% endfor %}
    end
{% endif %}
