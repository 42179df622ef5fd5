-- For one attribute b: k(b,v) * C(a,u,b,v) for each cue (a,u). Cue 0 is one that every row has,
-- with C = k. So p(x,b,v) is proportional to the sum of these over x's cues.
select cast(u as bigint) * {{ stride }} + a + 1 as cue, v, k * together as weight
from {{ cooccurrences }} as counts
inner join {{ frequencies }} as frequencies on attribute = b and code = v
where b = {{ attribute }}

union all

select 0, code, k * k from {{ frequencies }} as frequencies where attribute = {{ attribute }}
