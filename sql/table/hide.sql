-- The coded table with a seeded random share of its attribute cells made missing.
-- Each column draws with a seed of its own. The stride is a prime above any number of columns.
{% from 'macros/scrambled.sql' import scrambled %}
{% set stride, hash_range = 100003, 2 ** 31 - 1 %}
select
    row_id,
{% for column in attributes %}
    case
        when {{ scrambled('row_id', seed * stride + column.index) }} < {{ (rate * hash_range) | int }}
        then cast(0 as tinyint) else c{{ column.index }}
    end as c{{ column.index }},
{% endfor %}
    decision
from {{ coded }} as coded
