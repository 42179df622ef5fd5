{# Reading the attribute that a row of `places` describes. #}

{% macro part(side, stem, words) -%}
(case word {% for word in range(words | length) %}when {{ word }} then {{ side }}.{{ stem }}{{ word }} {% endfor %}end & mask)
{%- endmacro %}

{# What decides a cell's blocks: its code, or minus its class for an attribute-concept value.
   Any other missing cell is 0. #}
{% macro holder(side, words) -%}
case when {{ part(side, 'concept', words) }} != 0 then -{{ side }}.class else {{ part(side, 'v', words) }} >> shift end
{%- endmacro %}
