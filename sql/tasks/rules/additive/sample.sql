-- One row per drawn row: its number, decision and cells. A cell is its number or its code, and
-- null if it is missing. Adding 0 makes -0 equal to 0.
{% from 'macros/parse.sql' import magnitude %}
select
    drawn.row_id,
    decision
{% for column in columns %}
    {% set code = 'c%d' % column.index %}
    , case when {{ code }} > 0 then {{ '0 + ' ~ magnitude(column) if column.index in as_numbers else code }} end as {{ code }}
{% endfor %}
from {{ drawn }} as drawn
{% if as_numbers %}
inner join {{ source }} as source on source.row_id = drawn.row_id
{% endif %}
order by drawn.row_id
