-- Eq. 16: for each row y and attribute, the probability that y's cell equals x's.
{% from 'macros/steady_sum.sql' import steady_sum %}
with distributions as (
    select row_id, attribute, code, probability from {{ probabilities }} as probabilities
    union all
    select row_id, attribute, code, 1e0 from {{ cells }} as cells where code > 0
)

select y.row_id, y.attribute, {{ steady_sum('x.probability * y.probability') }} as factor
from distributions as y
inner join distributions as x on x.attribute = y.attribute and x.code = y.code
where x.row_id = {{ row }}
group by y.row_id, y.attribute
