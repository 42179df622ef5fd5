{{ joins_as_written() }}
{{ filters_as_written() }}
-- The conflicts among some tolerant pairs of a cut-down table's profiles, as first rows.
-- d0, d1, ... have the bits in which the two whole profiles know different values.
{% from 'macros/packed.sql' import with_profiles %}
with first_rows as (
    select x.first_row as x, y.first_row as y from {{ with_profiles(pairs, profiles) }}
    where pairs.x > pairs.y
)

select
    first_rows.x,
    first_rows.y
{% for word in words %}
    , xor(x.v{{ word }}, y.v{{ word }}) & x.m{{ word }} & y.m{{ word }} as d{{ word }}
{% endfor %}
from first_rows
inner join {{ marked }} as x on x.first_row = first_rows.x
inner join {{ marked }} as y on y.first_row = first_rows.y
where x.decision != y.decision and (x.positive or y.positive)
