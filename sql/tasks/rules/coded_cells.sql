-- Coded rows in the form of cells.sql. In new rows the concept is unknown, so an attribute-concept
-- value counts as lost.
select
    *
{% for column in attributes %}
    {% set code = 'c' ~ column.index %}
    , case when {{ code }} > 0 then {{ code }} end as x{{ column.index }}
    {% if column.has_kinds %}
    , case when {{ code }} {{ '= -1' if new else '< 0' }} then {{ code }} else 0 end as k{{ column.index }}
    {% else %}
    , 0 as k{{ column.index }}
    {% endif %}
{% endfor %}
from {{ coded }} as coded
