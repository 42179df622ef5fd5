-- Coded rows in the form of cells.sql. In new rows the concept is unknown, so an attribute-concept
-- value may be any value.
select
    *
{% for column in attributes %}
    {% set code = 'c' ~ column.index %}
    , case when {{ code }} > 0 then {{ code }} end as x{{ column.index }}
    {% if column.has_kinds %}
    , case when {{ code }} < 1 then {{ 'greatest(%s, -1)' % code if new else code }} end as k{{ column.index }}
    {% else %}
    , 0 as k{{ column.index }}
    {% endif %}
{% endfor %}
from {{ coded }} as coded
