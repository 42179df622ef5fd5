-- Eq. 17 and 18: one row per y with P(x,y) > 0, and whether the degree reaches the threshold.
{% from 'macros/steady_sum.sql' import steady_sum %}
with degrees as (
    select
        factors.row_id,
        {{ steady_sum('ln(factor)') }}{{ ' + ln(max(shared) / %de0)' % attributes if has_agreement }} as log_degree
    from {{ factors }} as factors
    inner join {{ tolerant_rows }} as tolerant_rows on tolerant_rows.row_id = factors.row_id
    {{ 'where shared > 0' if has_agreement }}
    group by factors.row_id
)

select row_id, log_degree, log_degree >= {{ cut | literal }} as related
from degrees
