-- A range of the input's rows, with the chosen values in their holes. Other cells are untouched.
with fills as (
    select
        row_id
{% for index in filled %}
        , max(label) filter (where attribute = {{ index }}) as f{{ index }}
{% endfor %}
    from {{ cells }} as cells
    where chosen
    group by row_id
)

select
{% for column in columns %}
    {% set cell = 's' ~ column.index %}
    {% if column.index in filled %}
    coalesce(cast(f{{ column.index }} as {{ column.type }}), {{ cell }}) as {{ cell }}{{ ',' if not loop.last }}
    {% else %}
    {{ cell }}{{ ',' if not loop.last }}
    {% endif %}
{% endfor %}
from (select * from {{ source }} as source where row_id between {{ first }} and {{ last }}) as source
left join fills on fills.row_id = source.row_id
order by source.row_id
