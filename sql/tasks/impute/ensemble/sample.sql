-- A seeded sample of about `rows` rows, in random order. With `known`, the position of a column,
-- it takes only rows that know that column. `among` is the number of rows to draw from.
{% from 'macros/scrambled.sql' import scrambled %}
{% set hash_range = 2 ** 31 - 1 %}
select {% for position in range(width) %}v{{ position }}{{ ', ' if not loop.last }}{% endfor %}

from (select *, {{ scrambled('row_id', seed) }} as draw from {{ codes }} as codes) as drawn
where draw <= {{ [rows * hash_range // among, hash_range] | min }}
{% if known is not none %}
    and v{{ known }} > 0
{% endif %}
order by draw, row_id
