-- The pairs of holders (see holder.sql) that share a block of an attribute.
{% from 'core/relations/holder.sql' import part %}
with known as (
    select distinct attribute, class, {{ part('x', 'v', words) }} >> shift as code
    from {{ profiles }} as x
    cross join {{ places }} as places
),

blocks as (
    select attribute, code as holder, code from known where code > 0
    union
    select attribute, -class, code from known where code > 0 and class > 0
)

select distinct one.attribute, one.holder as x_holder, other.holder as y_holder
from blocks as one
inner join blocks as other on other.attribute = one.attribute and other.code = one.code
