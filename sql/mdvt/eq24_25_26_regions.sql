-- The labelled rows in one region of one concept, in input order.
{% set tests = {
    'lower': 'in_lower', 'upper': 'in_lower is not null', 'boundary': 'not in_lower', 'negative': 'in_lower is null',
} %}
select row_id
from {{ members }} as members
left join (select profile, in_lower from {{ approximations }} as approximations where concept = {{ code }}) as upper
    on upper.profile = members.profile
where decision > 0 and {{ tests[region] }}
order by row_id
