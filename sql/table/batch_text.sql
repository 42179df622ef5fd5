-- A batch's columns, some of them as text in a saved column's style.
{% from 'macros/batch.sql' import respelt %}
select
    row_id
{% for column in columns %}
    {% set cell = 's' ~ column.index %}
    , {{ respelt(cell, column, styles[column.index]) if column.index in styles else cell }} as {{ cell }}
{% endfor %}
from {{ source }} as source
