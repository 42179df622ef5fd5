{# Other ways than the plain one to spell a number or a time. Each gives a double, or null if the
   text is not so spelt. Few tables need this file, so it is imported only where they do. #}
{% from 'macros/parse.sql' import time_in %}

{% macro _part(text, pattern, group) %}regexp_extract({{ text }}, {{ pattern | literal }}, {{ group }}){% endmacro %}

{# As a spreadsheet shows numbers: 1,234.5 or 1.234,5, $12, 12%, and (7) or 7- for -7. #}
{% macro _formatted_number(text, mark, grouping) %}
{% set spaces = "' \u00a0\u202f" %}
{% set whole = '(0|[1-9][0-9]*|[1-9][0-9]{0,2}([' ~ grouping ~ spaces ~ '][0-9]{3})+)' %}
{% set digits = '(' ~ whole ~ '([' ~ mark ~ '][0-9]+)?|[' ~ mark ~ '][0-9]+)([eE][+-]?[0-9]+)?' %}
{% set amount = '([$€£¥][ \u00a0]?[-−]?)?' ~ digits ~ '([ \u00a0\u202f]?[$€£¥%])?' %}
{% set body = _part(text, '[0-9.,]([0-9.,eE' ~ spaces ~ '+-]*[0-9])?', 0) %}
case
    when {{ matches(text, '[-−+]?' ~ amount ~ '|[(]' ~ amount ~ '[)]|' ~ amount ~ '-') }}
    then try_cast(translate({{ body }}, {{ (mark ~ grouping ~ spaces) | literal }}, '.') as double)
        * case when {{ matches(text, '[^0-9]*[-−(].*|.*-') }} then -1 else 1 end
    when {{ matches(text, '[+-]?(?i:inf(inity)?)') }} then try_cast({{ text }} as double)
end
{%- endmacro %}

{# The time of day that ends a text, in microseconds; 0 if there is none. #}
{% macro _time_of_day(text) %}
{% set pattern = '([0-9]+):([0-9]+):?([0-9.]*) ?([AaPp]?)[Mm]?$' %}
{% set hour = 'try_cast(' ~ _part(text, pattern, 1) ~ ' as int)' %}
coalesce(round(1e6 * (
    3600 * case lower({{ _part(text, pattern, 4) }}) when 'a' then {{ hour }} % 12 when 'p' then {{ hour }} % 12 + 12 else {{ hour }} end
    + 60 * try_cast({{ _part(text, pattern, 2) }} as int)
    + coalesce(try_cast({{ _part(text, pattern, 3) }} as double), 0)
)), 0)
{%- endmacro %}

{% set _clock = '([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?( ?[AaPp][Mm])?' %}
{% set _months = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'] %}

{# A date whose year, month and day are the groups of a pattern, in the order given. #}
{% macro _date(text, pattern, order) %}
{% set whole = '^(?:' ~ pattern ~ ')(?:,?[ T]' ~ _clock ~ ')?$' %}
{% set year = _part(text, whole, order.index('y') + 1) %}
{% set month = _part(text, whole, order.lower().index('m') + 1) %}
{# As in POSIX, the two-digit years 69 to 99 are in the 1900s. #}
{% set iso -%}
    case when length({{ year }}) = 4 then '' when {{ year }} < '69' then '20' else '19' end || {{ year }} || '-' ||
    {% if 'M' in order %}
    cast(list_position([{{ _months | map('literal') | join(', ') }}], lower({{ month }})) as string)
    {% else %}
    {{ month }}
    {% endif %}
    || '-' || {{ _part(text, whole, order.index('d') + 1) }}
{%- endset %}
when {{ matches(text, whole) }} then epoch_us(try_cast({{ iso }} as timestamp)) + {{ _time_of_day(text) }}
{% endmacro %}

{# Any usual spelling of a date. `order` settles 01/02/2024; dates with dots start with the day. #}
{% macro _written_date(text, order) %}
{% set small, year = '([0-9]{1,2})', '([0-9]{4}|[0-9]{2})' %}
{% set name = '((?i:' ~ _months | join('|') ~ '))(?i:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?[.]?' %}
coalesce({{ time_in(text) }}, case
    {{ _date(text, small ~ '[-/]' ~ small ~ '[-/]' ~ year, order) }}
    {{ _date(text, small ~ '[.]' ~ small ~ '[.]([0-9]{4})', 'dmy') }}
    {{ _date(text, '([0-9]{2})[.]([0-9]{2})[.]([0-9]{2})', 'dmy') }}
    {{ _date(text, '([0-9]{4})[-/.]' ~ small ~ '[-/.]' ~ small, 'ymd') }}
    {{ _date(text, small ~ '[- ]' ~ name ~ ',?[- ]' ~ year, 'dMy') }}
    {{ _date(text, name ~ ' ' ~ small ~ ',? ' ~ year, 'Mdy') }}
end)
{%- endmacro %}

{# A text's number or time in one of the notations that rough_sql/table/notation.py lists. #}
{% macro read_as(text, notation) %}
{% if notation == 'declared' %}try_cast({{ text }} as double)
{%- elif notation == 'point' %}{{ _formatted_number(text, '.', ',') }}
{%- elif notation == 'comma' %}{{ _formatted_number(text, ',', '.') }}
{%- elif notation == 'day-first' %}{{ _written_date(text, 'dmy') }}
{%- elif notation == 'month-first' %}{{ _written_date(text, 'mdy') }}
{%- elif notation == 'clock' %}case when {{ matches(text, _clock) }} then {{ _time_of_day(text) }} end
{%- endif %}
{% endmacro %}
