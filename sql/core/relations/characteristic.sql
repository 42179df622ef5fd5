{{ joins_as_written() }}
{{ filters_as_written() }}
-- Grzymala-Busse: y is in the block of each of x's values. A lost cell of y is in no block.
{% from 'core/relations/holder.sql' import holder, part %}
{% set joined %}
    from {{ pairs }} as pairs
    inner join {{ profiles }} as x on x.profile = pairs.x
    inner join {{ profiles }} as y on y.profile = pairs.y
{% endset %}
{% set nothing_lost %}
{% for word in range(words | length) %}{{ ' and ' if not loop.first }}(x.m{{ word }} & y.lost{{ word }}) = 0{% endfor %}
{% endset %}
select pairs.x, pairs.y
{{ joined }}
where {{ nothing_lost }}
{% if meetings %}

except

-- The pairs in which an attribute-concept value, on either side, leaves y outside x's blocks.
select x, y
from (
    select pairs.x, pairs.y, attribute, {{ holder('x', words) }} as x_holder, {{ holder('y', words) }} as y_holder
{{ joined }}
    cross join {{ places }} as places
    where ({{ part('x', 'concept', words) }} | {{ part('y', 'concept', words) }}) != 0
        -- A do-not-care cell is in every block.
        and ({{ part('y', 'm', words) }} | {{ part('y', 'lost', words) }} | {{ part('y', 'concept', words) }}) != 0
) as cells
inner join (select distinct attribute, x_holder from {{ meetings }}) as has_blocks
    on has_blocks.attribute = cells.attribute and has_blocks.x_holder = cells.x_holder
left join {{ meetings }} as meetings
    on meetings.attribute = cells.attribute and meetings.x_holder = cells.x_holder and meetings.y_holder = cells.y_holder
where meetings.attribute is null
{% endif %}
