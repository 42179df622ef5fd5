-- One row per row, for a table with nothing to learn: each concept's probability is its share.
select row_id{% for share in shares %}, {{ share | literal }} as p{{ loop.index }}{% endfor %}

from {{ coded }} as coded
