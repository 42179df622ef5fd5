{# A Feature's code in a row of ensemble/codes. Rounding up keeps 0, a missing cell, apart. #}
{% macro feature_code(feature) %}
{% if feature.shift %}
((cast(v{{ feature.column }} as bigint) + {{ 2 ** feature.shift - 1 }}) >> {{ feature.shift }})
{%- else %}
cast(v{{ feature.column }} as bigint)
{%- endif %}
{% endmacro %}
