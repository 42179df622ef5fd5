{{ joins_as_written() }}
-- As narrow_factors.sql for the pairs (x, x), where a missing cell's factor is its sum of p * p.
-- The logarithms are added as integers, which give the same sum in any order.
{% set unit = 2 ** 48 %}
with factors as (
    select
        profile,
        cast(sum(cast(floor(0.5e0 + {{ unit }} * ln({% for v in range(1, width + 1) %}{{ ' + ' if not loop.first }}p{{ v }} * p{{ v }}{% endfor %})) as bigint)) as bigint) as log_factor
    from {{ distributions }} as distributions
    group by profile
)

select x, y, log_degree + cast(coalesce(log_factor, 0) as double) / {{ unit }} as log_degree
from {{ pairs }} as pairs
left join factors on profile = x
