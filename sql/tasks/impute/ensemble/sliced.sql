-- A range of the coded table's rows, with its continuous columns cut into slices.
{% from 'macros/parse.sql' import interval_code, magnitude %}
select
    coded.row_id,
{% for column in attributes %}
    {% if column.cuts is none %}
    c{{ column.index }},
    {% else %}
    cast(case when c{{ column.index }} > 0 then {{ interval_code('x' ~ column.index, column.cuts) }} else 0 end as {{ 'tinyint' if column.size < 128 else 'int' }}) as c{{ column.index }},
    {% endif %}
{% endfor %}
    decision
from (select * from {{ coded }} as coded where row_id between {{ first }} and {{ last }}) as coded
inner join (
    select
        row_id
{% for column in attributes if column.cuts is not none %}
        , {{ magnitude(column) }} as x{{ column.index }}
{% endfor %}
    from {{ source }} as source
    where row_id between {{ first }} and {{ last }}
) as source
    on source.row_id = coded.row_id
order by coded.row_id
