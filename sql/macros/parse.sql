{# How a cell is read. `column` is a Column, and `tokens` is a MissingTokens. #}

{% macro cleaned(text) %}nfc_normalize({{ trimmed(text) }}){% endmacro %}

{# A leading zero, as in 007, marks a code and not a number. #}
{% macro number_in(text) %}
case when {{ matches(text, '[+-]?(((0|[1-9][0-9]*)([.][0-9]*)?|[.][0-9]+)([eE][+-]?[0-9]+)?|(?i:inf(inity)?))') }}
    then try_cast({{ text }} as double) end
{%- endmacro %}

{# ISO 8601. The pattern is strict because a cast passes over what it does not know, such as PM. #}
{% macro time_in(text) %}
{% set moment = '[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?)?' %}
cast(case
    when {{ matches(text, moment) }} then epoch_us(try_cast({{ text }} as timestamp))
    when {{ matches(text, moment ~ '(Z| UTC|[+-][0-9]{2}(:?[0-9]{2})?)') }}
    then epoch_us(try_cast({{ text }} as timestamptz))
end as double)
{%- endmacro %}

{# What tells a number from others that have the same double, `number`; empty if nothing need.
   A double holds any 15 digits, so that is its digits where it has more, without the zeros around them. #}
{% macro excess_digits(text, number, is_plain=false) %}
{% set digits = without(text, '[eE].*|[^0-9]') %}
case
    {# Beyond a double's range, the exponent is lost too. #}
    when not abs({{ number }}) between 1e-307 and 1e308
        then case when {{ matches(digits, '0*') }} then '' else lower({{ text }}) end
    when length({{ text }}) <= 15 then ''
    {# In a plain number only the point parts the digits, and is much quicker to remove. #}
    else regexp_extract({{ "replace(%s, '.', '')" % text if is_plain else digits }}, '[1-9][0-9]{14,}[1-9]', 0)
end
{%- endmacro %}

{# The same for a time, whose double counts whole microseconds: the digits after its seconds. #}
{% macro fraction_digits(text) %}
case when {{ text }} like '%:%.%' then regexp_extract({{ text }}, ':[0-9]{2}[.]([0-9]*[1-9])', 1) else '' end
{%- endmacro %}

{# The number or time in a column's cell, as a double. #}
{% macro magnitude(column) %}
{% set cell = 's' ~ column.index %}
{% if column.notation != 'plain' %}
{% from 'macros/notations.sql' import read_as %}
{{ read_as(trimmed('cast(' ~ cell ~ ' as string)'), column.notation) }}
{%- elif column.type == 'string' %}
{{ number_in(trimmed(cell)) if column.kind == 'number' else time_in(trimmed(cell)) }}
{%- elif column.kind == 'time' %}
cast(epoch_us(cast({{ cell }} as timestamp)) as double)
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
{% for value, code in tokens.numbers.items() %}
    when {{ number }} = {{ value | literal }} then {{ code }}
{% endfor %}
end
{%- endmacro %}

{# The same in a table with a row for each cell of many columns. `own_tokens` are the tokens' groups. #}
{% macro missing_code_by_column(text, number, tokens, own_tokens) %}
{% if own_tokens %}
coalesce({{ missing_code(text, number, tokens) }}, case
{% for own, attributes in own_tokens %}
    when attribute in ({{ attributes | join(', ') }}) then {{ missing_code(text, number, own) }}
{% endfor %}
end)
{%- else %}
{{ missing_code(text, number, tokens) }}
{%- endif %}
{% endmacro %}

{# The interval, from 1, that holds a known number. A sum of comparisons runs fastest, but a long
   one is slow to plan, so many cuts go in a list. #}
{% macro interval_code(number, cuts) %}
{% if cuts | length <= 64 %}
1{% for cut in cuts %} + cast({{ number }} > {{ cut | literal }} as int){% endfor %}
{%- else %}
{% set are_above %}list_transform([{{ cuts | map('literal') | join(', ') }}], lambda cut: cut >= {{ number }}){% endset %}
cast(coalesce(list_position({{ are_above }}, true), {{ cuts | length + 1 }}) as int)
{%- endif %}
{% endmacro %}

{# As missing_code, for a column of numbers or times, whose cell's magnitude is `number`.
   A new batch may have text that is neither missing nor a number. Its code is `unreadable`. #}
{% macro missing_magnitude(column, number, table_tokens, unreadable=0) %}
{% set tokens = table_tokens.of(column) %}
{% set text = cleaned('cast(s' ~ column.index ~ ' as string)') %}
{% set by_text = missing_code(text, number, tokens) %}
{% set no_number -%}
{% if unreadable %}
case when {{ text }} in ({{ tokens.not_available | map('literal') | join(', ') }}) then 0 else {{ unreadable }} end
{%- else %}0{% endif %}
{% endset %}
{% if tokens.have_digits and (column.kind == 'time' or column.notation != 'plain') %}
coalesce({{ by_text }}, case when {{ number }} is null then {{ no_number }} end)
{%- else %}
{# The text is slow to get and to plan. It matters only if it is no number, and a number type has none such. #}
{% set is_typed = column.type != 'string' and column.kind == 'number' and column.notation == 'plain' %}
case
    when {{ number }} is null then {{ 0 if is_typed else 'coalesce(%s, %s)' % (by_text, no_number) }}
    when isnan({{ number }}) then 0
{% for value, code in tokens.numbers.items() %}
    when {{ number }} = {{ value | literal }} then {{ code }}
{% endfor %}
end
{%- endif %}
{% endmacro %}

{# The code of a cell in a cut column: its kind of missing cell, or else its interval. #}
{% macro cut_code(column, number, tokens, unreadable=0) %}
coalesce({{ missing_magnitude(column, number, tokens, unreadable) }}, {{ interval_code(number, column.cuts) }})
{%- endmacro %}

{# The same for words that differ only in case or spacing. #}
{% macro look_of(word) %}translate(lower({{ word }}), {{ ' \t\n\r\u00a0\u200b' | literal }}, ''){% endmacro %}
