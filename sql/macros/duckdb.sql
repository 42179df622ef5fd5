{# What DuckDB spells in its own way. Each engine's file defines the same macros. #}

{# Goes at the top of a query whose left tables must stream past its right ones. #}
{% macro joins_as_written() %}-- joins as written{% endmacro %}
{# Keeps a filter from becoming a join condition, which would rule out an array lookup. #}
{% macro filters_as_written() %}-- filters as written{% endmacro %}
{# A join is an array lookup only while the planner believes that every key it may be asked for is
   within the stored keys' range. This is `key` itself, with a range that the planner cannot bound. #}
{% macro array_key(key) %}case xor({{ key }}, 0) when -1 then -2147483647 when -2 then 2147483647 else {{ key }} end{% endmacro %}

{# An order that changes no result, but lets later lookups stay in the processor's cache. #}
{% macro for_cache(key) %}order by {{ key }}{% endmacro %}

{% macro div(a, b) %}(({{ a }}) // {{ b }}){% endmacro %}
{% macro xor(a, b) %}xor({{ a }}, {{ b }}){% endmacro %}
{% macro huge(x) %}cast({{ x }} as hugeint){% endmacro %}

{% macro array(items) %}[{{ items | join(', ') }}]{% endmacro %}
{# From 1; null if absent. #}
{% macro position_in(items, x) %}list_position({{ items }}, {{ x }}){% endmacro %}
{% macro element(items, position) %}{{ items }}[{{ position }}]{% endmacro %}
{% macro sorted_list(x) %}list_sort(list({{ x }})){% endmacro %}
{% macro map_list(items, name, body) %}list_transform({{ items }}, lambda {{ name }}: {{ body }}){% endmacro %}
{# At most one per select list. #}
{% macro unnest(items) %}unnest({{ items }}){% endmacro %}
{# A table of the integers from 0 below `count`, in the column `id`. #}
{% macro integers(count) %}(select range as id from range({{ count }})){% endmacro %}

{% macro trimmed(text) %}trim({{ text }}, ' ' || chr(9) || chr(10) || chr(13) || chr(160)){% endmacro %}
{% macro nfc(text) %}nfc_normalize({{ text }}){% endmacro %}
{% macro matches(text, pattern) %}regexp_full_match({{ text }}, {{ pattern | literal }}){% endmacro %}
{% macro without(text, pattern) %}regexp_replace({{ text }}, {{ pattern | literal }}, '', 'g'){% endmacro %}
{% macro microseconds(moment) %}epoch_us({{ moment }}){% endmacro %}
{% macro from_microseconds(count) %}make_timestamp(cast({{ count }} as bigint)){% endmacro %}
{# A type that Python names as DuckDB does. #}
{% macro sql_type(name) %}{{ name }}{% endmacro %}
{# The instant in an ISO text that ends in Z or an offset; null if it is none. #}
{% macro zoned_time(text) %}try_cast({{ text }} as timestamptz){% endmacro %}
