-- What each known cell (a,u) adds to the two sums of factor_floors.sql, for each attribute b.
-- Eq. 15 weighs the value v by k * (k + the sum of C(a,u,b,v)). The line with a = -1 has the k * k.
with unit_vectors as (
    select attribute, code, k, power(k, 2) / sqrt(sum(power(k, 4)) over (partition by attribute)) as r
    from {{ frequencies }} as frequencies
)

select a, u, b, sum(r * k * together) as along, sum(cast(k as double) * together) as total
from (
    select a, u, b, v, together from {{ cooccurrences }} as counts
    union all
    select -1, 0, attribute, code, k from {{ frequencies }} as frequencies
) as counts
inner join unit_vectors on attribute = b and code = v
group by a, u, b
