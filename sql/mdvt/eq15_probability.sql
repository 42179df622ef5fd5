-- Eq. 15: p(x,b,v) is f(b,v) * w(x,b,v), as a share of that product's sum over all v.
-- One row per missing cell and value that it may hold.
--
-- The denominators of f and w cancel, which leaves their numerators: the integers k and influence.
with influence_weights as (
{% include 'mdvt/eq14_influence_weight.sql' +%}
)

select
    row_id,
    attribute,
    code,
    influence_weight,
    cast(k * influence as double) / cast(sum(k * influence) over (partition by row_id, attribute) as double) as probability
from influence_weights
