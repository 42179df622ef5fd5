-- Eq. 17: P(x,y) is the product of the factors (Eq. 16), times the agreement N(x,y) (Eq. 18).
-- One row per pair with P(x,y) > 0. It is kept as a logarithm, since the product can underflow.
-- A relation that has no N, such as the valued one, passes no `agreements`.
{% from 'macros/steady_sum.sql' import steady_sum %}
with products as (
    select x, y, {{ steady_sum('ln(factor)') }} as log_product
    from {{ factors }} as factors
    group by x, y
)

{% if agreements %}
select x, y, log_product + ln(agreement) as log_degree
from products
inner join {{ agreements }} as agreements using (x, y)
{% else %}
select x, y, log_product as log_degree from products
{% endif %}
