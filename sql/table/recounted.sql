-- A source, with one column of durations counted in another unit.
select
    row_id
{% for other in columns %}
    {% set cell = 's' ~ other.index %}
    , {% if other == column %}cast({{ cell }} // {{ divisor }} * {{ factor }} as bigint) as {% endif %}{{ cell }}
{% endfor %}
from {{ source }} as source
