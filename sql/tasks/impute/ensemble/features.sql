{# A Feature's code, from its column's. Rounding up keeps 0, a missing cell, apart. #}
{% macro feature_code(feature, code) %}
{% if feature.shift %}
((cast({{ code }} as bigint) + {{ 2 ** feature.shift - 1 }}) >> {{ feature.shift }})
{%- else %}
cast({{ code }} as bigint)
{%- endif %}
{% endmacro %}
