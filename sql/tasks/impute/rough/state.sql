-- Some profiles as they stand after a number of rounds, with their fills packed into their words.
with added as (
    select
        profile
{% for word in range(words | length) %}
        , cast(sum(case when word = {{ word }} then cast(code as bigint) << shift else 0 end) as bigint) as v{{ word }}
        , cast(sum(case when word = {{ word }} then mask else 0 end) as bigint) as m{{ word }}
{% endfor %}
    from {{ fills }} as fills
    inner join {{ places }} as places on places.attribute = fills.attribute
    where round <= {{ rounds }} and profile in (select profile from {{ profiles }} as profiles)
    group by profile
)

select
    profiles.profile,
    decision,
    weight
{% for word in range(words | length) %}
    , profiles.v{{ word }} + coalesce(added.v{{ word }}, 0) as v{{ word }}
    , profiles.m{{ word }} + coalesce(added.m{{ word }}, 0) as m{{ word }}
{% endfor %}
from {{ profiles }} as profiles
left join added on added.profile = profiles.profile
