{{ joins_as_written() }}
{{ filters_as_written() }}
-- The missing cells of some profiles in a batch of attributes, each with its profile's patterns.
-- A cell of a wide table has a line for each turn that the groups take in the lanes.
{% from 'macros/packed.sql' import pattern %}
with patterned as (
{% for turn in range(turns) %}
    select
        profile{% for word in words %}, m{{ word }}{% endfor %}

    {% for lane, numbers in lanes %}
        , cast(({{ '%s + %d' % (pattern(lane[turn][0]), lane[turn][1]) if turn < lane | length else numbers.start }}) * {{ attributes }} as int) as lane{{ loop.index }}
    {% endfor %}
    from {{ profiles }} as profiles
    {{ 'union all' if not loop.last }}
{% endfor %}
)

select profile, place{% for _ in lanes %}, lane{{ loop.index }} + place as slot{{ loop.index }}{% endfor %}

from patterned
cross join {{ bases }} as bases
where (case word {% for word in words %}when {{ word }} then m{{ word }} {% endfor %}end & mask) = 0
