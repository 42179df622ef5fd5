-- For Eq. 14: the number of attributes on which x and y agree, summed over the rows y with b = v.
-- One row per missing cell (x,b) and value v, where that sum is above 0.
--
-- The sum is that of C(a,a(x),b,v) over the attributes a that x knows, where C(a,u,b,v) counts the
-- rows with a = u and b = v. So no pair of rows is needed.
select missing.row_id, b as attribute, v as code, sum(together) as agreements
from {{ cells }} as missing
inner join {{ cells }} as known on known.row_id = missing.row_id
inner join {{ cooccurrences }} as counts on a = known.attribute and u = known.code and b = missing.attribute
where missing.code = 0
group by missing.row_id, b, v
