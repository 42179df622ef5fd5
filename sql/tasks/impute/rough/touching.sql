-- The pairs that have a changed profile on either side.
select x, y
from {{ pairs }} as pairs
where x in (select profile from {{ changed }} as changed) or y in (select profile from {{ changed }} as changed)
