-- One row per known cell among `cells`. Only the cells of the discretised columns in `cut` have a
-- number.
{% from 'macros/parse.sql' import magnitude %}
select
    cells.row_id,
    {{ 'cast(decision as int)' if by_decision else 0 }} as decision,
    cells.attribute,
    code,
    {{ 'number' if cut else 'cast(null as double)' }} as number,
    1 as weight
from {{ cells }} as cells
{% if cut | length == 1 %}
{% set column = cut.values() | first %}
left join (select row_id, {{ magnitude(column) }} as number from {{ source }} as source) as numbers
    on numbers.row_id = cells.row_id and cells.attribute = {{ column.index }}
{% elif cut %}
left join (
    select
        row_id,
        unnest([{{ cut | join(', ') }}]) as attribute,
        unnest([{% for column in cut.values() %}{{ magnitude(column) }}, {% endfor %}]) as number
    from {{ source }} as source
) as numbers on numbers.row_id = cells.row_id and numbers.attribute = cells.attribute
{% endif %}
where code > 0
