{{ joins_as_written() }}
{{ filters_as_written() }}
-- The missing cells of some profiles in a batch of attributes, each with the slots of influences.sql
-- that distributions.sql must add up for it: one for the profile's pattern in each group.
-- A query has room for only so many lookups. Where there are more groups than that, each lookup
-- serves several, and a cell has several lines: the first with each lookup's first group, and so on.
{% from 'macros/packed.sql' import pattern %}
with patterned as (
{% for line in range(lines) %}
    select
        profile{% for word in words %}, m{{ word }}{% endfor %}

    {% for groups, numbers in lookups %}
        , cast(({{ '%s + %d' % (pattern(groups[line][0]), groups[line][1]) if line < groups | length else numbers.start }}) * {{ attributes }} as int) as first_slot{{ loop.index }}
    {% endfor %}
    from {{ profiles }} as profiles
    {{ 'union all' if not loop.last }}
{% endfor %}
)

select profile, place{% for _ in lookups %}, first_slot{{ loop.index }} + place as slot{{ loop.index }}{% endfor %}

from patterned
cross join {{ bases }} as bases
where (case word {% for word in words %}when {{ word }} then m{{ word }} {% endfor %}end & mask) = 0
