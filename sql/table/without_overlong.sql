-- A source in which some columns' cells are cut short, but stay longer than `length` if they were.
{% from 'macros/parse.sql' import cleaned %}
select
    row_id
{% for column in columns %}
    {% set cell = 's' ~ column.index %}
    {% if column in overlong %}
    , case
        when length({{ cleaned(cell) }}) > {{ length }} then substr({{ cleaned(cell) }}, 1, {{ length }}) || '...'
        else {{ cleaned(cell) }}
    end as {{ cell }}
    {% else %}
    , {{ cell }}
    {% endif %}
{% endfor %}
from {{ source }} as source
