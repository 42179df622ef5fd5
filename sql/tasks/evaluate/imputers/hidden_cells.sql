-- One row per cell that is known in the table and hidden in its copy, with what it held.
{% from 'macros/parse.sql' import magnitude %}
{% set codes, numbers, places = [], [], [] %}
{% for column in attributes %}
    {% set code = 'c' ~ column.index %}
    {% set _ = codes.append('cast(whole.' ~ code ~ ' as int)') %}
    {% set _ = numbers.append('cast(null as double)' if column.cuts is none else magnitude(column)) %}
    {% set _ = places.append('case when whole.%s > 0 and hidden.%s < 1 then %d end' % (code, code, loop.index)) %}
{% endfor %}
with cells as (
    select
        whole.row_id,
        [{{ codes | join(', ') }}] as codes,
        [{{ numbers | join(', ') }}] as numbers,
        unnest([{{ places | join(', ') }}]) as place
    from {{ coded }} as whole
    inner join {{ hidden }} as hidden on hidden.row_id = whole.row_id
    inner join {{ source }} as source on source.row_id = whole.row_id
)

select
    row_id,
    [{{ attributes | map(attribute='index') | join(', ') }}][place] as attribute,
    codes[place] as code,
    numbers[place] as number
from cells
where place is not null
