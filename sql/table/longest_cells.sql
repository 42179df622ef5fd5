-- One row: the length of the longest saved value, and of each of some columns' longest cell.
select
    (select coalesce(max(length(word)), 0) from {{ values }} as known)
{% for column in columns %}
    , coalesce(max(length(s{{ column.index }})), 0)
{% endfor %}
from {{ source }} as source
