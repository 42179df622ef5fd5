-- The values of one attribute, placed from 1 so that a tie goes to the later: the more frequent,
-- and then the first in sort order. Each count C(a,u,b,v) is at most k(b,v), so a value whose
-- k^2 times the number of attributes is below the largest k^2 can never be the most probable.
select
    code,
    k,
    cast(row_number() over (order by k, code desc) as int) as place,
    {{ huge('k') }} * k * {{ attributes }} >= {{ huge('max(k) over ()') }} * max(k) over () as may_win
from {{ frequencies }} as frequencies
where attribute = {{ attribute }}
