-- Eq. 13: f(b,v) = k(b,v) / the sum of k over b's values, where k(b,v) counts the rows with b = v.
-- One row per attribute and value. Each line of `known_cells` stands for `weight` rows.
with counts as (
    select attribute, code, cast(sum(weight) as bigint) as k
    from {{ known_cells }} as known_cells
    group by attribute, code
)

select attribute, code, k, cast(k as double) / sum(k) over (partition by attribute) as frequency
from counts
