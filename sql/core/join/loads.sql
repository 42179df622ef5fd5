-- For each run of `step` profiles: how many of them a random profile is expected to be tolerant with.
-- The shares are added as whole multiples of 1 / `unit`, so that the plan is the same every time.
select
    profile // {{ step }} as run,
    sum(cast(ceil({{ unit }} * exp(cast(0 as double)
{% for field, log_rate in log_rates.items() %}
        + cast((m{{ field.word }} & {{ field.mask }}) != 0 as double) * {{ log_rate | literal }}
{% endfor %}
    )) as bigint)) as load
from {{ profiles }} as profiles
group by profile // {{ step }}
order by run
