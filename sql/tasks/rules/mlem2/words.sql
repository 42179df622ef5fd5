{# Testing rules on the words of condition_bits.sql. #}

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
