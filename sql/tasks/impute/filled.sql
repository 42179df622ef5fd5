-- A range of the input's rows, with the chosen values in their holes. Other cells are untouched.
with fills as (
    -- Two lists in the same order cost far less than an aggregate per column.
    select
        row_id,
        {{ sorted_list('attribute') }} as attributes,
        {{ sorted_list('cast(10000 + attribute as string) || label') }} as labels
    from {{ cells }} as cells
    where chosen
    group by row_id
)

select
{% for column in columns %}
    {% set cell = 's' ~ column.index %}
    {% if column.index in filled %}
    coalesce(cast(substr({{ element('labels', position_in('attributes', column.index)) }}, 6) as {{ column.type }}), {{ cell }}) as {{ cell }}{{ ',' if not loop.last }}
    {% else %}
    {{ cell }}{{ ',' if not loop.last }}
    {% endif %}
{% endfor %}
from (select * from {{ source }} as source where row_id between {{ first }} and {{ last }}) as source
left join fills on fills.row_id = source.row_id
order by source.row_id
