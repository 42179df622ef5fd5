{% from 'macros/parse.sql' import cleaned, magnitude %}

{# A cell's typed value: null if it is missing, and a number or a time even if stored as text.
   `code` names the column's code, if it has one, and `type` is the SQL type of its numbers. #}
{% macro value_read(column, code, type='double') %}
{% set cell = 's%d' % column.index %}
{% if code %}
case when {{ code }} > 0 then
    {% if column.type != 'string' %} {{ cell }}
    {% elif column.kind == 'text' or type == 'string' %} {{ cleaned(cell) }}
    {% elif column.kind == 'number' %} cast({{ magnitude(column) }} as {{ type }})
    {% else %} {{ from_microseconds(magnitude(column)) }}
    {% endif %}
end
{%- else %}
{{ cell }}
{%- endif %}
{% endmacro %}
