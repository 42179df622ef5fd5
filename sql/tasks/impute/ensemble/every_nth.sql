-- Every `step`th row by rank, after so many `earlier` rows.
-- Taking the ranks below a limit would be simpler, but would take all of a row's twins or none.
select row_id, cast(0 as ubigint) as key
from {{ ranked }} as ranked
qualify (row_number() over (order by rank, row_id) - 1 + {{ earlier }}) % {{ step }} = 0
