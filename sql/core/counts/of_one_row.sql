-- C(a,u,b,v) from a wide table's cells, for just the known cells (a,u) and the missing attributes b
-- of one row.
select a.attribute as a, a.code as u, b.attribute as b, b.code as v, count(*) as together
from {{ table_cells }} as a
inner join {{ own_cells }} as known on known.attribute = a.attribute and known.code = a.code
inner join {{ table_cells }} as b on b.row_id = a.row_id
inner join {{ own_cells }} as missing on missing.attribute = b.attribute
where a.code > 0 and b.code > 0 and missing.code = 0
group by a.attribute, a.code, b.attribute, b.code
