-- One row: for each attribute, how many cells hold what the training table never did, and an example.
select
{% for attribute in model.attributes %}
    {% set i = loop.index0 %}
    {% set is_strange %}
    {% if attribute.kind != 'text' %}
    written{{ i }} is not null and x{{ i }} is null
    {% elif attribute.values %}
    {% set fold = 'lower' if model.ignore_case else '' %}
    {{ fold }}(x{{ i }}) not in ({% for value in attribute.values %}{{ fold }}({{ value | literal }}){{ ', ' if not loop.last }}{% endfor %})
    {% else %}
    false
    {% endif %}
    {% endset %}
    count(case when {{ is_strange | trim }} then 1 end),
    min(case when {{ is_strange | trim }} then written{{ i }} end){{ ',' if not loop.last }}
{% endfor %}
from {{ cells }} as cells
