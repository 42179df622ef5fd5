-- One row per input row, with the key that its draws follow from. Twins must get different draws,
-- so the key also counts the twins before it.
select row_id, hash(content, row_number() over (partition by content order by row_id)) as key
from {{ contents }} as contents
order by row_id
