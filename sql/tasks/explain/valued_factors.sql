-- The valued relation: each missing cell of a pair divides the factor by the size of the domain.
select y.row_id, y.attribute, power(1e0 / domain_size, cast(x.code = 0 as int) + cast(y.code = 0 as int)) as factor
from {{ cells }} as y
inner join {{ cells }} as x on x.attribute = y.attribute
inner join {{ domains }} as domains on domains.attribute = y.attribute
where x.row_id = {{ row }}
