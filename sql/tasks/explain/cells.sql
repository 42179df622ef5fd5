-- One row per cell. `kind` is its code as stored, which tells the kinds of missing cell apart.
{% set codes = [] %}
{% for column in attributes %}{{ codes.append('(cast(c%d as bigint) + 2) * %d + %d' % (column.index, stride, column.index)) or '' }}{% endfor %}
select row_id, decision, attribute, kind, greatest(kind, 0) as code
from (
    select row_id, decision, cast(cell % {{ stride }} as int) as attribute, cast({{ div('cell', stride) }} - 2 as int) as kind
    from (
        select row_id, decision, {{ unnest(array(codes)) }} as cell
        from {{ coded }} as coded
        where {{ 'shared > 0 or row_id = %d' % sharing_with if sharing_with else 'true' }}
    ) as unnested
) as cells
