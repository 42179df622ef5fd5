-- The code of each distinct cell in some columns that are not cut.
-- In a batch for a saved model, a cell that is not in `values` gets its column's last code.
select
    readings.attribute,
    spelling,
    coalesce(
        missing_code,
        code
{% if is_batch %}
        , case readings.attribute{% for column in columns %} when {{ column.index }} then {{ column.size }}{% endfor %} end
{% endif %}
    ) as code
from {{ readings }} as readings
left join {{ values }} as known
    on known.attribute = readings.attribute
    and known.word = readings.word
    and known.number is not distinct from readings.number
where readings.attribute in ({{ columns | map(attribute='index') | join(', ') or 'null' }}) and spelling is not null
