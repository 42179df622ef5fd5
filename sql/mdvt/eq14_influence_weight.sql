-- Eq. 14: w(x,b,v) is the sum of I(x,y) over the rows y with b = v, as a share of that sum over all v.
-- One row per missing cell and value that it may hold.
--
-- I(x,y) is (1 + the number of attributes on which x and y agree) / |B|, and |B| cancels. The ones
-- add up to k(b,v). The agreements add up to C(a,a(x),b,v) over the attributes a that x knows,
-- where C(a,u,b,v) counts the rows with a = u and b = v. So no pair of rows is needed.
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
    *,
    cast(influence as double) / cast(sum(influence) over (partition by row_id, attribute) as double) as influence_weight
from influences
