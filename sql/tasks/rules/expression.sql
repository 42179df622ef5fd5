{# A model as one scalar expression, for export. The concepts are numbered from the largest, which
   wins a tie. Each method's own expression.sql gives their scores. #}
{% macro label(place) %}
{% set text = model.labels[model.by_size[place - 1]] %}
{{ text | literal if model.decision_type == 'string' or is_standard else 'cast(%s as %s)' % (text | literal, model.decision_type) }}
{%- endmacro %}
{% set places = range(1, model.labels | length + 1) | list %}
{% if not conditions or places == [1] %}
{{ label(1) }}
{% else %}
(
    /* The prediction of rough-sql's rules. Use as: select *, (...) as prediction from your_table */
    select case
{% for place in places[:-1] %}
        when {% for rival in places[place:] %}{{ ' and ' if not loop.first }}score_{{ place }} >= score_{{ rival }}{% endfor %} then {{ label(place) }}
{% endfor %}
        else {{ label(places[-1]) }}
    end
    from (
{% include 'tasks/rules/' ~ model.method ~ '/expression.sql' %}

    ) as scores
)
{% endif %}
