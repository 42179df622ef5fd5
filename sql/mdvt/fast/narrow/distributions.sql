{{ joins_as_written() }}
-- Eq. 15: p(x,b,v) for each missing cell, with a column for each v. It is proportional to
-- k * (k + s), where s adds up the influences of x's patterns.
{% set values = range(1, width + 1) %}
with summed as (
    select
        profile, place
{% for v in values %}
        , {{ 'sum' if turns > 1 }}({% for _ in lanes %}{{ ' + ' if not loop.first }}i{{ loop.index }}.s{{ v }}{% endfor %}) as s{{ v }}
{% endfor %}
    from {{ missing_cells }} as missing_cells
{% for _, numbers in lanes %}
    inner join (
        select {{ array_key('slot') }} as slot{% for v in values %}, s{{ v }}{% endfor %}

        from {{ influences }}
        where slot between {{ numbers.start * attributes }} and {{ numbers.stop * attributes - 1 }}
    ) as i{{ loop.index }} on i{{ loop.index }}.slot = slot{{ loop.index }}
{% endfor %}
    {{ 'group by profile, place' if turns > 1 }}
),

weighted as (
    select profile, summed.place, size{% for v in values %}, k{{ v }} * (k{{ v }} + s{{ v }}) as w{{ v }}{% endfor %}

    from summed
    inner join {{ bases }} as bases on bases.place = summed.place
)

select profile, place, size{% for v in values %}, w{{ v }} / total as p{{ v }}{% endfor %}

from (select *, {% for v in values %}{{ ' + ' if not loop.first }}w{{ v }}{% endfor %} as total from weighted) as totalled
