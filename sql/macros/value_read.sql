{% from 'macros/parse.sql' import cleaned, magnitude %}

{# A cell's typed value: null if it is missing, and a number or a time even if stored as text.
   `code` names the column's code, if it has one. #}
{% macro value_read(column, code) %}
{% set cell = 's%d' % column.index %}
{% if code %}
case when {{ code }} > 0 then
    {% if column.type != 'string' %} {{ cell }}
    {% elif column.kind == 'text' %} {{ cleaned('cast(%s as string)' % cell) }}
    {% elif column.kind == 'number' %} {{ magnitude(column) }}
    {% else %} make_timestamp(cast({{ magnitude(column) }} as bigint))
    {% endif %}
end
{%- else %}
{{ cell }}
{%- endif %}
{% endmacro %}
