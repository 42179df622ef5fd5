-- One number that changes with any cell, and with the order of the rows.
select coalesce(sum(cast(hash(row_id, s{{ columns | map(attribute='index') | join(', s') }}) as hugeint)), 0)
from {{ source }} as source
