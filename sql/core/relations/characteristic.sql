{# Grzymala-Busse: for each attribute, y is in the block of x's value. A lost cell is in no block,
   a do-not-care cell is in all, and an attribute-concept value is in the blocks of the values
   that are known in its row's decision class. #}
{% from 'macros/packed.sql' import field_bits, with_profiles %}

{# Where x is known, y must not have another value, nor have lost its own. #}
{% macro compared(word) %}x.m{{ word }} & (y.m{{ word }} | y.lost{{ word }}){% endmacro %}

{# The rest is needed only for attribute-concept values. #}

{# Cells with the same key are in the same blocks. It is a known cell's code, minus the decision
   class for an attribute-concept value, and 0 for any other missing cell. #}
{% macro block_key(side, words) -%}
case when {{ field_bits(side, 'concept', words) }} != 0 then -{{ side }}.class else {{ field_bits(side, 'v', words) }} >> shift end
{%- endmacro %}

{% macro codes_by_class(profiles, places, words) %}
select distinct attribute, class, {{ field_bits('x', 'v', words) }} >> shift as code
from {{ profiles }} as x
cross join {{ places }} as places
{% endmacro %}

{% macro shared_blocks(codes) %}
-- For each attribute, the pairs of keys whose cells share a block.
with known as (from {{ codes }}),

blocks as (
    select attribute, code as block_key, code from known where code > 0
    union
    select attribute, -class, code from known where code > 0 and class > 0
)

select distinct one.attribute, one.block_key as x_key, other.block_key as y_key
from blocks as one
inner join blocks as other on other.attribute = one.attribute and other.code = one.code
{% endmacro %}

{% macro outside_blocks(pairs, profiles, places, words, shared_blocks) %}
-- The pairs in which an attribute-concept value, on either side, leaves y outside x's blocks.
select x, y
from (
    select pairs.x, pairs.y, attribute, {{ block_key('x', words) }} as x_key, {{ block_key('y', words) }} as y_key
    from {{ with_profiles(pairs, profiles) }}
    cross join {{ places }} as places
    where ({{ field_bits('x', 'concept', words) }} | {{ field_bits('y', 'concept', words) }}) != 0
        -- A do-not-care cell is in every block.
        and ({{ field_bits('y', 'm', words) }} | {{ field_bits('y', 'lost', words) }} | {{ field_bits('y', 'concept', words) }}) != 0
) as cells
inner join (select distinct attribute, x_key from {{ shared_blocks }}) as has_blocks
    on has_blocks.attribute = cells.attribute and has_blocks.x_key = cells.x_key
left join {{ shared_blocks }} as shared
    on shared.attribute = cells.attribute and shared.x_key = cells.x_key and shared.y_key = cells.y_key
where shared.attribute is null
{% endmacro %}
