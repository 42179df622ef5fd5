{{ joins_as_written() }}
-- As factors.sql for the pairs (x, x), of which there is one for every profile. Only missing cells
-- have a factor, the sum of p * p, so nothing needs to be numbered or looked up.
-- The logarithms are added as whole multiples of 1 / `unit`, which give the same sum in any order.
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
