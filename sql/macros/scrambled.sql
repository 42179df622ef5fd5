{# A seeded hash of a non-negative integer, from 0 below 2^31 - 1, equal in every version of DuckDB. #}
{% macro scrambled(number, seed) %}
{% set first = '((cast(' ~ number ~ ' as bigint) % 2147483647 * 1103515245 + ' ~ (seed * 2654435761 + 12345) % 2147483647 ~ ') % 2147483647)' %}
{% set second = '(xor(' ~ first ~ ', ' ~ first ~ ' >> 15) * 1664525017 % 2147483647)' %}
(xor({{ second }}, {{ second }} >> 13) * 2013368947 % 2147483647)
{%- endmacro %}
