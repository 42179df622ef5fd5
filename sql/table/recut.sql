-- The coded table, with the columns in `recoded` cut anew. A missing cell keeps its kind.
{% from 'macros/parse.sql' import interval_code, magnitude %}
select
    coded.row_id,
{% for column in attributes %}
    {% set code = 'c' ~ column.index %}
    {% if column in recoded %}
    cast(case
        when {{ code }} < 1 then {{ code }}
        else {{ interval_code('m' ~ column.index, column.cuts) }}
    end as {{ column.code_type }}) as {{ code }},
    {% else %}
    {{ code }},
    {% endif %}
{% endfor %}
    decision
from {{ coded }} as coded
inner join (
    select
        row_id
{% for column in recoded %}
        , {{ magnitude(column) }} as m{{ column.index }}
{% endfor %}
    from {{ source }} as source
) as source on source.row_id = coded.row_id
order by coded.row_id
