{{ joins_as_written() }}
-- For each profile and each attribute of a batch, the number that its cell has in cells.sql.
{% from 'macros/packed.sql' import code %}
with missing as (
    select
        profile
{% for field in fields %}
        , max(cell * cast(place = {{ loop.index0 }} as int)) as cell{{ loop.index0 }}
{% endfor %}
    from {{ cells }} as cells
    group by profile
)

select
    profiles.profile
{% for field in fields %}
    , coalesce(cell{{ loop.index0 }}, 0) + cast({{ code(field) }} as int) as cell{{ loop.index0 }}
{% endfor %}
from {{ profiles }} as profiles
left join missing on missing.profile = profiles.profile
