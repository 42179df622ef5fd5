{{ joins_as_written() }}
-- Eq. 15: p(x,b,v) for each missing cell, with a column for each v. A known value is a cell too,
-- with all its probability on that value.
{% from 'profiles/packed.sql' import pattern %}
{% set values = range(1, width + 1) %}
with patterned as (
    select
        profile
{% for group, first in groups %}
        , cast(({{ pattern(group) }} + {{ first }}) * {{ attributes }} as int) as g{{ loop.index0 }}
{% endfor %}
    from {{ profiles }} as profiles
),

step_0 as (
    select place, cell{% for g in range(groups | length) %}, g{{ g }}{% endfor %}{% for v in values %}, cast(0 as double) as s{{ v }}{% endfor %}

    from {{ holes }} as holes
    inner join patterned on patterned.profile = holes.profile
),
{% for some in slots | batch(4) %}
{% set done = loop.index0 * 4 %}

step_{{ loop.index }} as (
    select
        place, cell{% for g in range(done + 4, groups | length) %}, g{{ g }}{% endfor %}

    {% for v in values %}
        , step.s{{ v }}{% for _ in some %} + i{{ loop.index }}.s{{ v }}{% endfor %} as s{{ v }}
    {% endfor %}
    from step_{{ loop.index0 }} as step
    {% for span in some %}
    inner join (
        select {{ array_key('slot') }} as slot{% for v in values %}, s{{ v }}{% endfor %}

        from {{ influences }} where slot between {{ span.start }} and {{ span.stop - 1 }}
    ) as i{{ loop.index }} on i{{ loop.index }}.slot = g{{ done + loop.index0 }} + place
    {% endfor %}
),
{% endfor %}

weighted as (
    select step.place, cell{% for v in values %}, k{{ v }} * (k{{ v }} + s{{ v }}) as w{{ v }}{% endfor %}

    from step_{{ (slots | length + 3) // 4 }} as step
    inner join {{ bases }} as bases on bases.place = step.place
)

select place, cell{% for v in values %}, w{{ v }} / total as p{{ v }}{% endfor %}

from (select *, {% for v in values %}{{ ' + ' if not loop.first }}w{{ v }}{% endfor %} as total from weighted) as totalled

union all

select place, cast(id + 1 as int){% for v in values %}, cast(id + 1 = {{ v }} as double){% endfor %}

from {{ bases }} as bases
inner join {{ integers(width) }} as codes on id < size
