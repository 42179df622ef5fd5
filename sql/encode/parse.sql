{# How a cell is read. `tokens` is a MissingTokens. #}

{% macro cleaned(text) %}{{ nfc(trimmed(text)) }}{% endmacro %}

{# A leading zero, as in 007, marks a code and not a number. #}
{% macro number_in(text) %}
case when {{ matches(text, '[+-]?(((0|[1-9][0-9]*)([.][0-9]*)?|[.][0-9]+)([eE][+-]?[0-9]+)?|(?i:inf(inity)?))') }}
    then try_cast({{ text }} as double) end
{%- endmacro %}

{% macro time_in(text) %}
case when {{ matches(text, '[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}.*)?') }}
    then cast({{ microseconds('try_cast(' ~ text ~ ' as timestamp)') }} as double) end
{%- endmacro %}

{# The number or time in a column's cell, as a double. #}
{% macro magnitude(column) %}
{% set cell = 's' ~ column.index %}
{% if column.type == 'string' %}
{{ number_in(trimmed(cell)) if column.kind == 'number' else time_in(trimmed(cell)) }}
{%- elif column.kind == 'time' %}
cast({{ microseconds('cast(' ~ cell ~ ' as timestamp)') }} as double)
{%- elif column.type | lower == 'float' %}
{# Through text, so that a float's 0.1 is the double 0.1. #}
cast(cast({{ cell }} as string) as double)
{%- else %}
cast({{ cell }} as double)
{%- endif %}
{% endmacro %}

{# The code of a missing cell: 0 lost, -1 do not care, -2 attribute-concept. Null if known. #}
{% macro missing_code(text, number, tokens) %}
case
    when {{ text }} is null or isnan({{ number }}) then 0
{% for token, code in tokens.codes.items() %}
    when {{ text }} = {{ token | literal }} then {{ code }}
{% endfor %}
{% for value in tokens.numbers %}
    when {{ number }} = {{ value | literal }} then 0
{% endfor %}
end
{%- endmacro %}
