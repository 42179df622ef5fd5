-- The distinct values that have one of some numbers.
select attribute, number, label
from {{ distinct_values }} as known
semi join {{ numbers }} as wanted using (attribute, number)
