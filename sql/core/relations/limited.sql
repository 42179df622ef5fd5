{# Wang: x and y are tolerant, and they share a known attribute or both know nothing. #}
{% from 'macros/packed.sql' import shared %}

{% macro condition(words) -%}
{{ shared(words) }} > 0
or ({% for word in range(words | length) %}{{ ' | ' if not loop.first }}x.m{{ word }} | y.m{{ word }}{% endfor %}) = 0
{%- endmacro %}
