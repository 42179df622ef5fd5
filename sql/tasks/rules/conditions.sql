{# Testing conditions: first on a row's codes, then on the words of condition_bits.sql. #}

{# Whether a cell meets a condition. A do-not-care cell (-1) meets them all. #}
{% macro meets(condition, column) %}
{% set code = 'c' ~ column.index %}
{% if condition.operator == '=' %}
{{ code }} = {{ condition.value }}
{%- elif condition.operator == '<=' %}
{{ code }} between 1 and {{ condition.value }}
{%- else %}
{{ code }} between {{ condition.value + 1 }} and {{ column.cuts | length + 1 }}
{%- endif %}
{{- ' or %s = -1' % code if column.has_kinds }}
{%- endmacro %}

{# Whether a new row's cell counts as lost. So does an attribute-concept value (-2), as the concept
   is unknown, and text among numbers, whose code is past the last interval. #}
{% macro is_lost(column) %}
c{{ column.index }} in (0{{ ', -2' if column.has_kinds }}{{ ', %d' % (column.cuts | length + 2) if column.cuts is not none }})
{%- endmacro %}

{# Whether a row meets all of a rule's conditions. #}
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

{# A vote and its rule's number packed in one bigint, so that max() finds the strongest vote and,
   among equals, the earliest rule. `rule_span` is above every rule's number. #}
{% macro ranked_vote(vote, rule_span) %}least({{ vote }}, {{ 2 ** 62 // rule_span }}) * {{ rule_span }} + {{ rule_span - 1 }} - rule{% endmacro %}
