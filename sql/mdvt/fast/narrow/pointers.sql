{{ joins_as_written() }}
-- For each profile and each attribute of a batch, the number that its cell has in cells.sql.
-- Two numbers share an integer while they are gathered, which halves the aggregates.
{% from 'macros/packed.sql' import code %}
with missing as (
    select
        profile
{% for slot in range((fields | length + 1) // 2) %}
        , bit_or(shifted * cast(slot = {{ slot }} as bigint)) as cells{{ slot }}
{% endfor %}
    from (select profile, place >> 1 as slot, cast(cell as bigint) << ((place & 1) * 32) as shifted from {{ cells }}) as cells
    group by profile
)

select
    profiles.profile
{% for field in fields %}
    , cast(((coalesce(cells{{ loop.index0 // 2 }}, 0) >> {{ loop.index0 % 2 * 32 }}) & {{ 2 ** 32 - 1 }}) + {{ code(field) }} as int) as cell{{ loop.index0 }}
{% endfor %}
from {{ profiles }} as profiles
left join missing on missing.profile = profiles.profile
