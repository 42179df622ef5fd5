{# What DuckDB spells in its own way. Each engine's file defines the same macros. #}

{# Goes at the top of a query whose left tables must stream past its right ones. #}
{% macro joins_as_written() %}-- joins as written{% endmacro %}

{% macro div(a, b) %}(({{ a }}) // {{ b }}){% endmacro %}
{% macro xor(a, b) %}xor({{ a }}, {{ b }}){% endmacro %}
{% macro huge(x) %}cast({{ x }} as hugeint){% endmacro %}

{% macro array(items) %}[{{ items | join(', ') }}]{% endmacro %}
{# From 1; null if absent. #}
{% macro position_in(items, x) %}list_position({{ items }}, {{ x }}){% endmacro %}
{% macro element(items, position) %}{{ items }}[{{ position }}]{% endmacro %}
{% macro sorted_list(x) %}list_sort(list({{ x }})){% endmacro %}
{% macro map_list(items, name, body) %}list_transform({{ items }}, lambda {{ name }}: {{ body }}){% endmacro %}
{% macro join_list(items, separator) %}array_to_string({{ items }}, {{ separator }}){% endmacro %}
{# At most one per select list. #}
{% macro unnest(items) %}unnest({{ items }}){% endmacro %}
{# A table of the integers from 0 below `count`, in the column `id`. #}
{% macro integers(count) %}(select range as id from range({{ count }})){% endmacro %}

{% macro trimmed(text) %}trim({{ text }}, ' ' || chr(9) || chr(10) || chr(13) || chr(160)){% endmacro %}
{% macro nfc(text) %}nfc_normalize({{ text }}){% endmacro %}
{% macro matches(text, pattern) %}regexp_full_match({{ text }}, {{ pattern | literal }}){% endmacro %}
{% macro microseconds(moment) %}epoch_us({{ moment }}){% endmacro %}
