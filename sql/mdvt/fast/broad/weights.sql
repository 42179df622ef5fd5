-- Eq. 15 for one attribute b with many values, taken apart so that it can be worked out for a
-- single value. The plain form would list every value for every missing cell.
--
-- p(x,b,v) is proportional to k(b,v) * (k(b,v) + the sum of C(a,a(x),b,v)). That is a sum of one
-- weight for each cue of x: a cell (a,u), as one number. A known cell's weight is k * C, and the
-- missing cell (b,0) itself has k * k.
select cast(u as bigint) * {{ stride }} + a as cue, v, k * together as weight
from {{ cooccurrences }} as counts
inner join {{ frequencies }} as frequencies on attribute = b and code = v
where b = {{ attribute }}

union all

select attribute, code, k * k from {{ frequencies }} as frequencies where attribute = {{ attribute }}
