{# Entries of the discernibility matrix, on packed profiles x and y. #}

{# The bits of one word in which y differs from x, as far as the relation cares. #}
{% macro differences(relation, word) -%}
({{ xor('x.v%d' % word, 'y.v%d' % word) }}{{ {
    'equivalence': '',
    'tolerance': ' & x.m# & y.m#',
    'similarity': ' & x.m#',
    'characteristic': ' & x.m# & (y.m# | y.lost#)',
}[relation] | replace('#', word) }})
{%- endmacro %}

{# One word with the top bit of each field set that keeps y out of x's class.
   Adding ones to a field's lower bits carries into its top bit if any of them is set. #}
{% macro discerning(relation, word, tops, lower) -%}
(((({{ differences(relation, word) }} & {{ lower }}) + {{ lower }}) | {{ differences(relation, word) }}) & {{ tops }})
{%- endmacro %}
