-- For Spark: a source's rows, numbered from 1 by their part and their place in it.
select /*+ broadcast(starts) */ first_row + place as row_id, {{ cells | join(', ') }}
from {{ rows }} as placed
inner join {{ starts }} as starts on starts.part = placed.part
