-- The pairs x > y of profiles whose values are all equal.
select x.profile as x, y.profile as y
from {{ profiles }} as x
inner join {{ profiles }} as y using ({% for word in range(words | length) %}v{{ word }}{{ ', ' if not loop.last }}{% endfor %})
where x.profile > y.profile
