-- A seeded sample of the positive profiles: of all, or of those within a boundary.
{% from 'macros/scrambled.sql' import scrambled %}
select marked.*
from {{ marked }} as marked
{% if boundary %}
inner join {{ boundary }} as boundary on boundary.first_row = marked.first_row
{% endif %}
where positive
order by {{ scrambled('marked.first_row', seed) }}, marked.first_row
limit {{ count }}
