{{ joins_as_written() }}
{{ filters_as_written() }}
-- The distinct entries of the discernibility matrix, between each positive profile and each profile
-- of another decision. An entry is a number with a bit per attribute. There may be millions, so the
-- set comes as a bitmap: entry e is bit e % 32 of the row whose `place` is e / 32.
{% from 'macros/differences.sql' import discerning %}
with packed as (
    select distinct
{% for tops, lower in words %}
        {{ discerning(relation, loop.index0, tops, lower) }} as d{{ loop.index0 }}{{ ',' if not loop.last }}
{% endfor %}
    from {{ marked }} as y
    cross join (select * from {{ marked }} as marked where positive) as x
    where x.decision != y.decision
),

entries as (
    select
{% for field in fields %}
        {{ '+ ' if not loop.first }}cast((d{{ field.word }} & {{ field.mask }}) != 0 as int) * {{ 2 ** loop.index0 }}
{% endfor %}
        as entry
    from packed
)

select entry >> 5 as place, bit_or(cast(1 as bigint) << (entry & 31)) as bits
from entries
group by entry >> 5
