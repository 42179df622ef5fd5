-- About one row in `step`, with whether each of some columns is missing in it.
{% from 'macros/scrambled.sql' import scrambled %}
select {% for column in columns %}c{{ column.index }} = 0{{ ', ' if not loop.last }}{% endfor %}

from {{ coded }} as coded
where {{ scrambled('row_id', 0) }} % {{ step }} = 0
