-- The source, with some columns cast to wider types.
select
    row_id
{% for column in columns %}
    {% set cell = 's' ~ column.index %}
    {% if column not in retyped %}
    , {{ cell }}
    {% elif column.type == 'string' %}
    {# A frame's empty column is often all NaN. #}
    , case when lower(cast({{ cell }} as string)) not in ('nan', '-nan') then cast({{ cell }} as string) end as {{ cell }}
    {% elif column.index in blank %}
    , cast(null as {{ column.type }}) as {{ cell }}
    {% else %}
    , cast({{ cell }} as {{ column.type }}) as {{ cell }}
    {% endif %}
{% endfor %}
from {{ source }} as source
