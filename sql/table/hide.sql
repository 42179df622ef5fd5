-- The coded table with a seeded random share of its attribute cells made missing.
{% from 'macros/scrambled.sql' import scrambled %}
select
    row_id,
{% for column in attributes %}
    case
        when {{ scrambled('row_id', seed * 100003 + column.index) }} < {{ (rate * 2147483647) | int }}
        then cast(0 as tinyint) else c{{ column.index }}
    end as c{{ column.index }},
{% endfor %}
    decision
from {{ coded }} as coded
