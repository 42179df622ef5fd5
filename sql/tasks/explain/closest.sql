-- x, then the rows that say the most about it: conflicts, near misses, and the rest of its class.
select row_id, role, label, shared, log_degree
from {{ neighbours }} as neighbours
order by
    list_position([{{ roles | map('literal') | join(', ') }}], role),
    round(log_degree, 9) desc nulls last,
    shared desc,
    row_id
limit {{ limit + 1 }}
