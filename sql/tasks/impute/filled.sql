-- The input's rows, with the chosen values in their holes. Other cells are untouched.
-- A row's fills are gathered as two lists in the same order, which costs far less than an
-- aggregate per column. To sort the labels by column, each gets its column's number in front,
-- padded to a fixed width, and loses it again below.
{% set width = columns | length | string | length %}
with fills as (
    select
        row_id,
        {{ sorted_list('attribute') }} as attributes,
        {{ sorted_list("lpad(cast(attribute as string), %d, '0') || label" % width) }} as labels
    from {{ cells }} as cells
    where chosen
    group by row_id
)

select
{% for column in columns %}
    {% set cell = 's' ~ column.index %}
    {% if column.index in filled %}
    {% set prefixed = element('labels', position_in('attributes', column.index)) %}
    coalesce(cast(substr({{ prefixed }}, {{ width + 1 }}) as {{ sql_type(typed[column.index].type) if column.index in typed else column.type }}), {{ cell }}) as {{ cell }}{{ ',' if not loop.last }}
    {% else %}
    {{ cell }}{{ ',' if not loop.last }}
    {% endif %}
{% endfor %}
{% for column in flagged %}
    , c{{ column.index }} = 0 as was_missing{{ column.index }}
{% endfor %}
{% if draw %}
    , {{ draw }} as draw
{% endif %}
from {{ source }} as source
{% if flagged %}
inner join {{ coded }} as coded on coded.row_id = source.row_id
{% endif %}
left join fills on fills.row_id = source.row_id
order by source.row_id
