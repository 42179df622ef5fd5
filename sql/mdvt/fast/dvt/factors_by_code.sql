-- The table that factors.sql looks up: Eq. 16 for a missing cell against each code, and against
-- another missing cell (code 0), when p is the value's frequency.
select attribute, code, ln(frequency) as log_factor from {{ frequencies }}

union all

select attribute, 0, ln(cast(sum(cast(k as hugeint) * cast(k as hugeint)) as double) / power(cast(sum(k) as double), 2))
from {{ frequencies }}
group by attribute
