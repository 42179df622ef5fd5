-- Eq. 13 under the user's names.
select name as attribute, label as value, k as "rows", frequency
from {{ frequencies }} as f
inner join {{ values }} as v on v.attribute = f.attribute and v.code = f.code
inner join {{ names }} as names on names.attribute = f.attribute
order by f.attribute, f.code
