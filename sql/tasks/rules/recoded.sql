-- The coded table, with some columns cut anew. A missing cell keeps its kind.
{% from 'macros/parse.sql' import magnitude %}
select
    coded.row_id,
{% for column in attributes %}
    {% set code = 'c' ~ column.index %}
    {% if column.index in recoded %}
    {% set are_above = map_list(array(column.cuts | map('literal')), 'cut', 'cut >= m' ~ column.index) %}
    case when {{ code }} < 1 then {{ code }} else coalesce({{ position_in(are_above, 'true') }}, {{ column.size }}) end as {{ code }},
    {% else %}
    {{ code }},
    {% endif %}
{% endfor %}
    decision
from {{ coded }} as coded
inner join (
    select
        row_id
{% for column in attributes if column.index in recoded %}
        , {{ magnitude(column) }} as m{{ column.index }}
{% endfor %}
    from {{ source }} as source
) as source on source.row_id = coded.row_id
