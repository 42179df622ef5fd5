-- The distinct cells that are missing, in each column.
select distinct attribute, text, number
from {{ readings }} as readings
where missing_code is not null
