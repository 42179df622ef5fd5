-- One number that changes with any cell, and with the order of the rows.
select sum({{ huge('hash(row_id, s' ~ columns | map(attribute='index') | join(', s') ~ ')') }})
from {{ source }} as source
