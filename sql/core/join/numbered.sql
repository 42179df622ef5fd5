-- The profiles, numbered from 0 in the order of their paths, so that neighbours are alike. A path
-- is the first groups' patterns side by side. The masks are worked out after the sort, which then
-- has less to move.
{% from 'macros/packed.sql' import masks, pattern %}
with keyed as (
    select
        first_row, weight, {{ key | join(', ') }},
        cast(0 as bigint)
{% for shift in shifts %}
        + {{ pattern(groups[loop.index0]) }} * {{ 2 ** shift }}
{% endfor %}
        as path
    from {{ profiles }} as profiles
)

select *, {{ masks(words) }}
from (select cast(row_number() over (order by path, first_row) - 1 as int) as profile, * from keyed) as numbered
