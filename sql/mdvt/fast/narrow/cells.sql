-- The probabilities of every cell that a profile can have, numbered within each attribute so that
-- factors.sql can look them up in an array. A known cell's number is its code, and it has all its
-- probability on that value. The missing cells are numbered on from the last code.
{% set values = range(1, width + 1) %}
select
    profile,
    place,
    cast(size + row_number() over (partition by place order by profile) as int) as cell
    {% for v in values %}, p{{ v }}{% endfor %}

from {{ distributions }} as distributions

union all

select null, place, cast(id + 1 as int){% for v in values %}, cast(id + 1 = {{ v }} as double){% endfor %}

from {{ bases }} as bases
inner join range({{ width }}) as codes(id) on id < size
