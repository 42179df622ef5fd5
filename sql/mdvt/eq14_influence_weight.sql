-- Eq. 14: w(x,b,v) is the sum of I(x,y) over the rows y with b = v, as a share of that sum over all v.
-- One row per missing cell and value that it may hold.
--
-- I(x,y) is (1 + the number of attributes on which x and y agree) / |B|, and |B| cancels. The ones
-- add up to k(b,v), and `agreements` has the rest of the sum: see eq14_agreements_by_*.sql.
with influences as (
    select missing.row_id, missing.attribute, f.code, k, k + coalesce(a.agreements, 0) as influence
    from {{ cells }} as missing
    inner join {{ frequencies }} as f on f.attribute = missing.attribute
    left join {{ agreements }} as a
        on a.row_id = missing.row_id and a.attribute = f.attribute and a.code = f.code
    where missing.code = 0
)

select
    *,
    cast(influence as double) / cast(sum(influence) over (partition by row_id, attribute) as double) as influence_weight
from influences
