-- The number of labelled profiles, of their rows, and of positive rows: in all, or within a boundary.
select count(*), coalesce(sum(weight), 0), coalesce(sum(weight * cast(positive as int)), 0)
from {{ marked }} as marked
{% if boundary %}
inner join {{ boundary }} as boundary on boundary.first_row = marked.first_row
{% endif %}
