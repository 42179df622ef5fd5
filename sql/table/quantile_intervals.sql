-- The highest value of each interval, for intervals of about equal weight. A value goes where the
-- middle of its run of ties falls, so that a column of mostly zeros is still cut.
{% from 'macros/spread.sql' import running %}
with wanted as (
    select attribute, number, weight from {{ spread.rowset }} as known where attribute in ({{ attributes | join(', ') }})
)

select attribute, cast((2 * weight_so_far - weight) * {{ bins }} // (2 * total_weight) as int) as bin, max(number) as number
from {{ running('wanted', spread, part) }}
group by attribute, bin
