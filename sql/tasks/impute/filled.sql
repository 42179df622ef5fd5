-- The input's rows, with the chosen values in their holes. Other cells are untouched.
-- A row's fills are two lists in the same order, `attributes` and `labels`. They come from the
-- function `lookup` if there is one, and the rows then stay in order with no sort.
-- `bits` has the bit attribute % 63 of each fill, which spares most cells a search of the list.
{% set width = columns | length | string | length %}
{% if not lookup %}
-- Gathering lists costs far less than an aggregate per column. To sort the labels by column, each
-- gets its column's number in front, padded to a fixed width, and loses it again.
{% set prefixed = "lpad(cast(attribute as string), %d, '0') || label" % width %}
with fills as (
    select
        row_id,
        list_sort(list(attribute)) as attributes,
        list_transform(list_sort(list({{ prefixed }})), lambda prefixed: substr(prefixed, {{ width + 1 }})) as labels,
        bit_or(cast(1 as bigint) << (attribute % 63)) as bits
    from {{ cells }} as cells
    where chosen
    group by row_id
)
{% endif %}

select
{% for column in columns %}
    {% set cell = 's' ~ column.index %}
    {% if column.index in filled %}
    case
        when (bits & {{ 2 ** (column.index % 63) }}) != 0
        then coalesce(cast(labels[list_position(attributes, {{ column.index }})] as {{ typed[column.index].type if column.index in typed else column.type }}), {{ cell }})
        else {{ cell }}
    end as {{ cell }}{{ ',' if not loop.last }}
    {% else %}
    {{ cell }}{{ ',' if not loop.last }}
    {% endif %}
{% endfor %}
{% for column in flagged %}
    , {{ 'true' if column in empty else 'c%d = 0' % column.index }} as was_missing{{ column.index }}
{% endfor %}
{% if draw %}
    , {{ draw }} as draw
{% endif %}
{% if lookup %}
from (select *, unnest({{ lookup }}(row_id)) from {{ source }} as source) as source
{% else %}
from {{ source }} as source
{% if flagged %}
inner join {{ coded }} as coded on coded.row_id = source.row_id
{% endif %}
left join fills on fills.row_id = source.row_id
order by source.row_id
{% endif %}
