{{ joins_as_written() }}
-- Eq. 14 and 15 with a column for each value v, where the plain form has a row: p(x,b,v) is
-- proportional to k * (k + s). The sum s of C(a,a(x),b,v) comes ready-made for a whole group of
-- attributes (influences.sql), so a cell takes one lookup per group, not one per attribute and value.
{% set values = range(1, width + 1) %}
with summed as (
    select
        profile, place
{% for v in values %}
        , {{ 'sum' if lines > 1 }}({% for _ in lookups %}{{ ' + ' if not loop.first }}i{{ loop.index }}.s{{ v }}{% endfor %}) as s{{ v }}
{% endfor %}
    from {{ missing_cells }} as missing_cells
{% for _, numbers in lookups %}
    inner join (
        select {{ array_key('slot') }} as slot{% for v in values %}, s{{ v }}{% endfor %}

        from {{ influences }}
        where slot between {{ numbers.start * attributes }} and {{ numbers.stop * attributes - 1 }}
        {{ 'and slot in (select slot1 from %s)' % missing_cells if are_few }}
    ) as i{{ loop.index }} on i{{ loop.index }}.slot = slot{{ loop.index }}
{% endfor %}
    {{ 'group by profile, place' if lines > 1 }}
),

weighted as (
    select profile, summed.place, size{% for v in values %}, k{{ v }} * (k{{ v }} + s{{ v }}) as w{{ v }}{% endfor %}

    from summed
    inner join {{ bases }} as bases on bases.place = summed.place
)

select profile, place, size{% for v in values %}, w{{ v }} / total as p{{ v }}{% endfor %}

from (select *, {% for v in values %}{{ ' + ' if not loop.first }}w{{ v }}{% endfor %} as total from weighted) as totalled
