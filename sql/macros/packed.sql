{# Reading packed profiles. The words v0, v1, ... hold a profile's codes side by side, each in a
   field of bits. The masks m0, m1, ... have ones in the fields that are known. #}

{# What follows `from` to have each pair with its two profiles, under the names x and y. If their
   numbers are `scattered`, an array would be mostly empty, so the keys are spread too far for one. #}
{% macro with_profiles(pairs, profiles, scattered=false) -%}
{% set key = 'cast(%s as bigint) << 20' if scattered else '%s' %}
{{ pairs }} as pairs
inner join {{ profiles }} as x on {{ key % 'x.profile' }} = {{ key % 'pairs.x' }}
inner join {{ profiles }} as y on {{ key % 'y.profile' }} = {{ key % 'pairs.y' }}
{%- endmacro %}

{# One attribute's code. `side` is a table alias and its dot, or nothing. #}
{% macro code(field, side='') -%}
(({{ side }}v{{ field.word }} >> {{ field.shift }}) & {{ field.mask // 2 ** field.shift }})
{%- endmacro %}

{# The bits that `side` has in the columns `stem`0, `stem`1, ... for the attribute that the
   columns `word` and `mask` describe: for a query that has a row for each attribute. #}
{% macro field_bits(side, stem, words) -%}
(case word {% for word in range(words | length) %}when {{ word }} then {{ side }}.{{ stem }}{{ word }} {% endfor %}end & mask)
{%- endmacro %}

{# An attribute's digit in a pattern: its code, unless several codes have to share a digit. #}
{% macro digit_of(digit) -%}
{% if digit.buckets < digit.field.size -%}
(case when {{ code(digit.field) }} = 0 then 0 else 1 + {{ code(digit.field) }} % {{ digit.buckets }} end)
{%- else -%}
{{ code(digit.field) }}
{%- endif %}
{%- endmacro %}

{# The codes of a group of attributes as the digits of one number. #}
{% macro pattern(group) -%}
({% for digit in group %}{{ ' + ' if not loop.first }}{{ digit_of(digit) }}{{ ' * ' ~ digit.stride if not loop.first }}{% endfor %})
{%- endmacro %}

{# The columns m0, m1, ..., each of which covers its word's known fields. Adding ones to all but the
   top bit of each field carries into that bit unless they are all 0. It is then spread downwards,
   for all the fields of one width at once. #}
{% macro masks(words) -%}
{% for fields in words %}
    {% set tops = fields | sum(attribute='top_bit') %}
    {% set rest = fields | sum(attribute='mask') - tops %}
    {% set known = '(((v%d & %d) + %d) | v%d)' % (loop.index0, rest, rest, loop.index0) %}
    {% for width, alike in fields | groupby('width') %}
{{ '| ' if not loop.first }}((({{ known }} & {{ alike | sum(attribute='top_bit') }}) >> {{ width - 1 }}) * {{ 2 ** width - 1 }})
    {% endfor %}
as m{{ loop.index0 }}{{ ',' if not loop.last }}
{% endfor %}
{%- endmacro %}

{# x and y agree wherever both are known. #}
{% macro tolerant(words) -%}
{% for word in range(words | length) %}
{{ 'and ' if not loop.first }}(x.v{{ word }} & y.m{{ word }}) = (y.v{{ word }} & x.m{{ word }})
{% endfor %}
{%- endmacro %}

{# The number of attributes that x and y both know, counted by the lowest bit of each field. #}
{% macro shared(words, x='x', y='y') -%}
({% for fields in words %}
    {% set lowest = namespace(bits=0) %}
    {% for field in fields %}{% set lowest.bits = lowest.bits + 2 ** field.shift %}{% endfor %}
{{ '+ ' if not loop.first }}cast(bit_count({{ x }}.m{{ loop.index0 }} & {{ y }}.m{{ loop.index0 }} & {{ lowest.bits }}) as int)
{% endfor %})
{%- endmacro %}
