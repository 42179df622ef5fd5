-- The values of one attribute. `place` numbers them from 1 so that a tie goes to the later: the
-- more frequent, and then the first in sort order.
--
-- No row gives a value a score above its `ceiling`, which takes each attribute's highest count.
-- `standing` numbers the values from 0, by falling ceiling. Every row gives the most frequent
-- value at least its k * k, so a value whose ceiling is below that cannot win, and has no standing.
with highest as (
    select v, sum(together) as together
    from (select v, max(together) as together from {{ cooccurrences }} as counts where b = {{ attribute }} group by a, v) as by_attribute
    group by v
),

ceilings as (
    select code, k, cast(k as hugeint) * (k + coalesce(together, 0)) as ceiling
    from {{ frequencies }} as frequencies
    left join highest on v = code
    where attribute = {{ attribute }}
)

select
    *,
    cast(row_number() over (order by k, code desc) as int) as place,
    case
        when ceiling >= cast(max(k) over () as hugeint) * max(k) over () then row_number() over (order by ceiling desc, code) - 1
    end as standing
from ceilings
