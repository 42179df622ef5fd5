-- The fills among some candidates, row after row. filled.sql says what the bit is for.
select row_id, attribute, label, cast(1 as bigint) << (attribute % 63) as bit
from {{ cells }} as cells
where chosen
order by row_id
