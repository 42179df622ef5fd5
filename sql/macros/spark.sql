{# What Spark spells in its own way. duckdb.sql says what each macro means. #}

{# Spark keeps the order of joins as it is, and has no array lookups to protect. #}
{% macro joins_as_written() %}{% endmacro %}
{% macro filters_as_written() %}{% endmacro %}
{% macro array_key(key) %}{{ key }}{% endmacro %}

{% macro for_cache(key) %}{% endmacro %}

{% macro div(a, b) %}(({{ a }}) div {{ b }}){% endmacro %}
{% macro xor(a, b) %}(({{ a }}) ^ ({{ b }})){% endmacro %}
{% macro huge(x) %}cast({{ x }} as decimal(38, 0)){% endmacro %}

{# Quoted, because after the keyword Spark's parser takes >> for the end of a type. #}
{% macro array(items) %}`array`({{ items | join(', ') }}){% endmacro %}
{% macro position_in(items, x) %}nullif(array_position({{ items }}, {{ x }}), 0){% endmacro %}
{% macro element(items, position) %}try_element_at({{ items }}, cast({{ position }} as int)){% endmacro %}
{% macro sorted_list(x) %}sort_array(collect_list({{ x }})){% endmacro %}
{% macro map_list(items, name, body) %}transform({{ items }}, {{ name }} -> {{ body }}){% endmacro %}
{% macro unnest(items) %}explode({{ items }}){% endmacro %}
{% macro integers(count) %}(select id from range(0, {{ count }}, 1, 1)){% endmacro %}

{% macro trimmed(text) %}btrim({{ text }}, ' \t\n\r\u00a0'){% endmacro %}
{# Spark has no function for this, but it ships ICU. ASCII text needs no call. #}
{% macro nfc(text) -%}
case when octet_length({{ text }}) > length({{ text }}) then reflect('com.ibm.icu.text.Normalizer', 'compose', {{ text }}, false) else {{ text }} end
{%- endmacro %}
{# (?d) ends lines as DuckDB does, at \n alone. #}
{% macro matches(text, pattern) %}regexp_like({{ text }}, {{ ('(?d)\\A(?:' ~ pattern ~ ')\\z') | literal }}){% endmacro %}
{% macro without(text, pattern) %}regexp_replace({{ text }}, {{ pattern | literal }}, ''){% endmacro %}
{% macro microseconds(moment) %}unix_micros({{ moment }}){% endmacro %}
{% macro from_microseconds(count) %}timestamp_micros(cast({{ count }} as bigint)){% endmacro %}
{% macro sql_type(name) %}{{ {'timestamptz': 'timestamp_ltz', 'timestamp': 'timestamp_ntz'}.get(name, name) }}{% endmacro %}
{# Spark reads a zone only after the seconds. #}
{% macro zoned_time(text) %}try_cast(regexp_replace({{ text }}, '^(.{13}:[0-9]{2})(?!:)', '$1:00') as timestamp){% endmacro %}
