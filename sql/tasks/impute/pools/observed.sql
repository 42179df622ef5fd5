-- One row per known cell among `cells`. Only the cells of the discretised columns in `cut` have a
-- number. Those of several columns are gathered in a list, by their columns' indexes.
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
{% set numbers = [] %}
{% for index in range(cut | max + 1) %}{% set _ = numbers.append(magnitude(cut[index]) if index in cut else 'null') %}{% endfor %}
left join (
    select row_id, attribute, numbers[attribute + 1] as number
    from (
        select row_id, numbers, unnest([{{ cut | join(', ') }}]) as attribute
        from (select row_id, [{{ numbers | join(', ') }}] as numbers from {{ source }} as source) as listed
    ) as repeated
) as numbers on numbers.row_id = cells.row_id and numbers.attribute = cells.attribute
{% endif %}
where code > 0
