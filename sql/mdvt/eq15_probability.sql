-- Eq. 14 and 15: one row per missing cell and value that it may hold.
-- The sum of I(x,y) over the rows y with b = v is k(b,v) + the sum of C(a,a(x),b,v), over |B|.
with agreements as (
    select missing.row_id, b as attribute, v as code, sum(together) as agreements
    from {{ cells }} as missing
    inner join {{ cells }} as known on known.row_id = missing.row_id
    inner join {{ cooccurrences }} as counts on a = known.attribute and u = known.code and b = missing.attribute
    where missing.code = 0
    group by missing.row_id, b, v
),

influences as (
    select missing.row_id, missing.attribute, f.code, k, k + coalesce(agreements, 0) as influence
    from {{ cells }} as missing
    inner join {{ frequencies }} as f on f.attribute = missing.attribute
    left join agreements as a on a.row_id = missing.row_id and a.attribute = f.attribute and a.code = f.code
    where missing.code = 0
)

select
    row_id,
    attribute,
    code,
    cast(influence as double) / cast(sum(influence) over cell as double) as influence_weight,
    cast(k * influence as double) / cast(sum(k * influence) over cell as double) as probability
from influences
window cell as (partition by row_id, attribute)
