{# Testing conditions, on cells in the form of cells.sql and on the words of condition_bits.sql. #}

{# Null or false if it is not met. A do-not-care cell meets every condition. #}
{% macro meets(condition, ignore_case) %}
{% set cell, value = 'x' ~ condition.attribute, condition.value | literal %}
{% if ignore_case and condition.value is string %}
lower({{ cell }}) = lower({{ value }})
{%- else %}
{{ cell }} {{ condition.operator }} {{ value }}
{%- endif %} or k{{ condition.attribute }} = -1
{%- endmacro %}

{% macro is_lost(attribute) %}x{{ attribute }} is null and k{{ attribute }} = 0{% endmacro %}

{% macro meets_all(words) %}
{% for word in words %}{{ ' and ' if not loop.first }}(met{{ word }} & needs{{ word }}) = needs{{ word }}{% endfor %}
{% endmacro %}

{# How many of a rule's conditions are `met`, or `lost`. #}
{% macro count_of(stem, words) %}
({% for word in words %}{{ ' + ' if not loop.first }}cast(bit_count({{ stem }}{{ word }} & needs{{ word }}) as int){% endfor %})
{%- endmacro %}

{# Whether the concept at `word` and `bit` is among those in `stem`0, `stem`1, ... #}
{% macro has_concept(stem, words) %}
(case word {% for word in words %}when {{ word }} then {{ stem }}{{ word }} {% endfor %}end & bit) != 0
{%- endmacro %}

{# A vote and its rule in one number, whose maximum is the strongest vote of the earliest rule. #}
{% macro ranked_vote(vote, rule_span) %}least({{ vote }}, {{ 2 ** 62 // rule_span }}) * {{ rule_span }} + {{ rule_span - 1 }} - rule{% endmacro %}
