-- The number of rows that meet a condition, and of each attribute's missing cells among them.
select
    count(*)
{% for column in attributes %}
    , count(*) filter (where c{{ column.index }} = 0)
{% endfor %}
from {{ coded }} as coded
where row_id in (select row_id from {{ rows }} as meeting where decision = 1)
