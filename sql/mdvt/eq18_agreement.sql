-- Eq. 18: N(x,y) is the share of the attributes on which x and y have the same known value.
-- One row per pair with N(x,y) > 0.
select pairs.x, pairs.y, cast(count(*) as double) / {{ attributes }} as agreement
from {{ pairs }} as pairs
inner join {{ cells }} as y on y.row_id = pairs.y
inner join {{ cells }} as x on x.row_id = pairs.x and x.attribute = y.attribute and x.code = y.code
where x.code > 0
group by pairs.x, pairs.y
