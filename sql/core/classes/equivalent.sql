-- Pawlak's classes: the profiles with equal codes form one granule.
select *, min(profile) over (partition by {% for word in range(words | length) %}{{ ', ' if not loop.first }}v{{ word }}{% endfor %}) as granule
from {{ profiles }} as profiles
