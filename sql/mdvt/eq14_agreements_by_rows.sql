-- The same sums as eq14_agreements_by_counts.sql, as the paper has them: over pairs of rows.
-- A wide table has fewer of those than pairs of attributes.
with pairs as (
    select x.row_id as x, y.row_id as y, count(*) as agreements
    from {{ cells }} as x
    inner join {{ table_cells }} as y on y.attribute = x.attribute and y.code = x.code
    where x.code > 0
    group by x.row_id, y.row_id
)

select missing.row_id, missing.attribute, y.code, sum(agreements) as agreements
from {{ cells }} as missing
inner join pairs on pairs.x = missing.row_id
inner join {{ table_cells }} as y on y.row_id = pairs.y and y.attribute = missing.attribute
where missing.code = 0 and y.code > 0
group by missing.row_id, missing.attribute, y.code
