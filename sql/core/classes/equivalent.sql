-- Pawlak's classes: the profiles with equal codes share a class_id.
select *, min(profile) over (partition by {% for word in range(words | length) %}{{ ', ' if not loop.first }}v{{ word }}{% endfor %}) as class_id
from {{ profiles }} as profiles
