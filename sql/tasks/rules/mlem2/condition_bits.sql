-- One row per row, with a bit for each condition that it meets, and for each whose cell it has lost.
-- In training rows, an attribute-concept value (-2) meets a condition under some decisions.
{% from 'tasks/rules/conditions.sql' import is_lost, meets %}
select
    {{ keep | join(', ') }}
{% for conditions in words %}
    , cast(0 as bigint)
    {% for condition in conditions %}
    + case when {{ meets(condition, columns[condition.attribute]) }}
        {% if concepts.get(condition) %}
        or c{{ condition.attribute }} = -2 and decision in ({{ concepts[condition] | join(', ') }})
        {% endif %}
        then {{ 2 ** loop.index0 }} else 0 end
    {% endfor %}
    as met{{ loop.index0 }}
    , cast(0 as bigint)
    {% for condition in conditions %}
    + case when {{ is_lost(columns[condition.attribute]) }} then {{ 2 ** loop.index0 }} else 0 end
    {% endfor %}
    as lost{{ loop.index0 }}
{% endfor %}
from {{ coded }} as coded
