{# The macros that every template has, with no import. #}

{# Goes at the top of a query whose left tables must stream past its right ones. #}
{% macro joins_as_written() %}-- joins as written{% endmacro %}
{# Keeps a filter from becoming a join condition, which would rule out an array lookup. #}
{% macro filters_as_written() %}-- filters as written{% endmacro %}
{# A join is an array lookup only while the planner believes that every key it may be asked for is
   within the stored keys' range. This is `key` itself, with a range that the planner cannot bound. #}
{% macro array_key(key) %}case xor({{ key }}, 0) when -1 then -2147483647 when -2 then 2147483647 else {{ key }} end{% endmacro %}

{% macro trimmed(text) %}trim({{ text }}, e' \t\n\r' || chr(160)){% endmacro %}
{% macro matches(text, pattern) %}regexp_full_match({{ text }}, {{ pattern | literal }}){% endmacro %}
{% macro without(text, pattern) %}regexp_replace({{ text }}, {{ pattern | literal }}, '', 'g'){% endmacro %}
