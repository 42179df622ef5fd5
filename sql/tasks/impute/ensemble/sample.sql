-- A seeded sample of about `rows` rows, in random order. With `known`, only rows that know it.
{% from 'macros/scrambled.sql' import scrambled %}
select {% for position in range(width) %}v{{ position }}{{ ', ' if not loop.last }}{% endfor %}

from (select *, {{ scrambled('row_id', seed) }} as draw from {{ codes }} as codes) as drawn
where draw <= {{ [rows * 2147483647 // among, 2147483647] | min }}
{% if known is not none %}
    and v{{ known }} > 0
{% endif %}
order by draw, row_id
