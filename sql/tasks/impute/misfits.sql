-- A saved value that the type of a batch's column would lose or change, if there is one.
{% from 'macros/parse.sql' import magnitude %}
{% set cell = 's' ~ column.index %}
with converted as (
    select label, number, try_cast(label as {{ column.type }}) as {{ cell }}
    from {{ values }} as known
    where attribute = {{ column.index }}
)

select label
from converted
{% if by_label %}
-- A double holds the label 1, although it spells it 1.0.
where {{ cell }} is null or cast({{ cell }} as string) not in (label, label || '.0')
{% else %}
where number is not null and {{ magnitude(column) }} is distinct from number
{% endif %}
limit 1
