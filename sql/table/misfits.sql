-- A saved value that the type of a batch's column would lose or change, if there is one.
{% from 'macros/parse.sql' import magnitude %}
{% set cell = 's' ~ column.index %}
with converted as (
    select label, number, word, try_cast(label as {{ column.type }}) as {{ cell }}
    from {{ values }} as known
    where attribute = {{ saved }}
)

select label
from converted
{% if column.kind == 'text' %}
where cast({{ cell }} as string) is distinct from label
{% else %}
where number is not null
    and {{ magnitude({'index': column.index, 'type': column.type, 'kind': column.kind, 'notation': 'plain'}) }} is distinct from number
{% endif %}
limit 1
