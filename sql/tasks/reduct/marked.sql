-- The labelled profiles, each marked as positive or not under all the attributes.
select profiles.*, boundary.first_row is null as positive
from {{ profiles }} as profiles
left join {{ boundary }} as boundary on boundary.first_row = profiles.first_row
where decision > 0
