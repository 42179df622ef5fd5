-- One number that changes with any cell, and with the order of the rows.
select coalesce(sum({{ huge('hash(row_id, s' ~ columns | map(attribute='index') | join(', s') ~ ')') }}), 0)
from {{ source }} as source
