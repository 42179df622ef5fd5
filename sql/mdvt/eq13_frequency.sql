-- Eq. 13: k(b,v), the number of rows with each value, and its share of the attribute's known cells.
select attribute, code, k, cast(k as double) / sum(k) over (partition by attribute) as frequency
from (select attribute, code, cast(sum(weight) as bigint) as k from {{ digits }} group by attribute, code) as counts
