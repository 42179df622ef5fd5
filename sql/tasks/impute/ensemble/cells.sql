-- The codes, and the number in each known cell of the columns in `numeric`, named by position.
-- Any other cell has NaN.
-- A batch's column is read as text wherever its own type is not of the kind that was saved.
{% from 'macros/parse.sql' import magnitude %}
with stored as (
    select
        row_id
{% for column in numeric.values() %}
    {% set cell = 's' ~ column.index %}
        , {{ 'cast(%s as string)' % cell if column.type == 'string' else cell }} as {{ cell }}
{% endfor %}
    from {{ source }} as source
)

select
    codes.*
{% for position, column in numeric.items() %}
    , case when v{{ position }} > 0 then {{ magnitude(column) }} else cast('nan' as double) end as n{{ position }}
{% endfor %}
from {{ codes }} as codes
inner join stored on stored.row_id = codes.row_id
