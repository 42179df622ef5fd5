{# A sum of doubles that is the same in any order, since it adds whole multiples of 2^-100.
   It must stay below 2^26. #}
{% macro steady_sum(term) %}
{% set unit = (2.0 ** 100) | literal %}
(cast(sum(cast(({{ term }}) * {{ unit }} as hugeint)) as double) / {{ unit }})
{%- endmacro %}
