{# A known value in a TypedColumn's type, from its text and its number. #}
{% macro typed_value(column, text, number) %}
{% if column.is_long %}
cast(cast({{ trimmed(text) }} as {{ 'decimal(38, 0)' if column.type == 'bigint' else column.type }}) as {{ column.type }})
{%- elif column.read.kind == 'time' %}
cast(make_timestamp(cast({{ number }} as bigint)) as {{ column.type }})
{%- else %}
cast({{ number }} as {{ column.type }})
{%- endif %}
{% endmacro %}
