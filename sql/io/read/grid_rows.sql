-- A grid's rows, each with its number from 0 and whether it is empty. The first cell settles most.
select
    *,
    file_row_number as number,
    case when trim(s0) != '' then false else trim(concat({{ cells | join(', ') }})) = '' end as is_empty
from {{ scan }}
