-- Eq. 16: the probability that x and y hold the same value of an attribute.
-- One row per tolerant pair and attribute.
--
-- A known cell holds its value with probability 1. That makes every case of the equation the same
-- as its last: the sum over v of p(x,b,v) * p(y,b,v).
{% from 'macros/steady_sum.sql' import steady_sum %}
with distributions as (
    select row_id, attribute, code, probability from {{ probabilities }} as probabilities
    union all
    select row_id, attribute, code, 1e0 from {{ cells }} as cells where code > 0
)

select pairs.x, pairs.y, y.attribute, {{ steady_sum('x.probability * y.probability') }} as factor
from {{ pairs }} as pairs
inner join distributions as y on y.row_id = pairs.y
inner join distributions as x on x.row_id = pairs.x and x.attribute = y.attribute and x.code = y.code
group by pairs.x, pairs.y, y.attribute
