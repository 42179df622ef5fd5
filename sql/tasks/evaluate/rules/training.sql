-- The coded table without one fold's decisions.
select
    row_id,
{% for column in attributes %}
    c{{ column.index }},
{% endfor %}
    case when fold = {{ fold }} then 0 else decision end as decision
from {{ with_folds }} as with_folds
