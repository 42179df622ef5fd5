-- The number of rows with each pair of patterns, for some pairs of groups.
{% from 'profiles/packed.sql' import pattern %}
{% set keys = [] %}
{% for g, h in pairs %}{{ keys.append('g%d * %d + g%d' % (g, patterns, h)) or '' }}{% endfor %}
with patterned as (
    select
{% for place, (group, first) in groups.items() %}
        {{ pattern(group) }} + {{ first }} as g{{ place }},
{% endfor %}
        weight
    from {{ profiles }} as profiles
),

counted as (
    select pair, cast(sum(weight) as bigint) as weight
    from (select {{ unnest(array(keys)) }} as pair, weight from patterned) as pairs
    group by pair
),

split as (
    select cast({{ div('pair', patterns) }} as int) as one, cast(pair % {{ patterns }} as int) as other, weight
    from counted
)

select a.attribute as a, a.code as u, b.attribute as b, b.code as v, cast(sum(split.weight) as bigint) as together
from split
inner join {{ digits }} as a on a.pattern = one
inner join {{ digits }} as b on b.pattern = other
group by a.attribute, a.code, b.attribute, b.code
