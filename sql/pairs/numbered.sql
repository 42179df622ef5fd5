-- The profiles, numbered from 0 in the order of their patterns, so that neighbours are alike.
{% from 'profiles/packed.sql' import pattern %}
with patterned as (
    select
        *
{% for group in groups %}
        , cast({{ pattern(group) }} as int) as g{{ loop.index0 }}
{% endfor %}
    from {{ profiles }} as profiles
),

-- The first groups' patterns, side by side in one number.
keyed as (
    select
        *,
        cast(0 as bigint)
{% for shift in shifts %}
        + cast(g{{ loop.index0 }} as bigint) * {{ 2 ** shift }}
{% endfor %}
        as path
    from patterned
)

select
    cast(row_number() over (order by path, first_row) - 1 as int) as profile,
    first_row,
    weight,
    path,
{% for word in range(words | length) %}
    m{{ word }},
{% endfor %}
{% for group in range(groups | length) %}
    g{{ group }},
{% endfor %}
    {{ key | join(', ') }}
from keyed
