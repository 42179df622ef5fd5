{# Testing conditions on a row's codes. #}

{# Whether a new row's cell counts as lost. So does an attribute-concept value (-2), as the concept
   is unknown, and text among numbers, whose code is past the last interval. #}
{% macro is_lost(column) %}
c{{ column.index }} in (0{{ ', -2' if column.has_kinds }}{{ ', %d' % (column.cuts | length + 2) if column.cuts is not none }})
{%- endmacro %}

{# Whether a cell meets a condition. A do-not-care cell (-1) meets them all. #}
{% macro meets(condition, column) %}
{% set code = 'c' ~ column.index %}
{% if condition.operator == 'is missing' %}
{{ is_lost(column) }}
{%- elif condition.operator == 'is known' %}
not {{ is_lost(column) }}
{%- elif condition.operator == '!=' %}
{{ code }} != {{ condition.value }} and not {{ is_lost(column) }}
{%- elif condition.operator == '=' %}
{{ code }} = {{ condition.value }}
{%- elif condition.operator == '<=' %}
{{ code }} between 1 and {{ condition.value }}
{%- else %}
{{ code }} between {{ condition.value + 1 }} and {{ column.cuts | length + 1 }}
{%- endif %}
{{- ' or %s = -1' % code if column.has_kinds }}
{%- endmacro %}

{# Whether a row meets all of some conditions. `columns` maps each attribute to its Column. #}
{% macro meets_each(conditions, columns) %}
{% for condition in conditions %}{{ ' and ' if not loop.first }}({{ meets(condition, columns[condition.attribute]) }}){% else %}true{% endfor %}
{% endmacro %}
