-- The profiles with the lowest degrees, leaving out those already tried.
select y, log_degree
from {{ degrees }} as degrees
where y not in ({{ (tried or [-1]) | join(', ') }})
order by log_degree, y
limit {{ count }}
