-- The ensemble's candidates, which come from arrays of plain numbers, as every method gives them.
select
    row_id,
    attribute,
    code,
    case when not isnan(number) then number end as number,
    degree,
    chosen = 1 as chosen,
    'model' as basis
from {{ stored }} as stored
