{# Where packed profiles x and y differ, under a relation that goes by attribute. #}

{# The bits of one word that keep y out of x's class. #}
{% macro differences(relation, word) -%}
{% import relation.file as definition %}
(xor(x.v{{ word }}, y.v{{ word }}) & {{ definition.compared(word) }})
{%- endmacro %}

{# The same with one bit for each such attribute, the top one of its field: an entry of the
   discernibility matrix. `tops` has the top bit of every field, and `lower` all the other bits.
   Adding ones to a field's lower bits carries into its top bit if any of them is set. #}
{% macro discerning(relation, word, tops, lower) -%}
(((({{ differences(relation, word) }} & {{ lower }}) + {{ lower }}) | {{ differences(relation, word) }}) & {{ tops }})
{%- endmacro %}
