-- x's class, in input order.
select row_id, label, exp(log_degree) as degree
from {{ neighbours }} as neighbours
where in_class
order by row_id
{{ 'limit %d' % most if most }}
