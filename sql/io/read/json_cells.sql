-- One row per JSON record, with a column for each key. A list or an object stays JSON text, inside
-- a record so that its column counts as nested.
with records as (
    select json_extract_string(object, [
{% for name in names %}
        {{ ('/' ~ name.replace('~', '~0').replace('/', '~1')) | literal }},
{% endfor %}
    ]) as cells
    from {{ objects }}
)

select
{% for type in types %}
    {% set cell = 'cells[%d]' % loop.index %}
    {{ "{'json': %s}" % cell if type == 'json' else 'cast(%s as %s)' % (cell, type) }} as s{{ loop.index0 }},
{% endfor %}
from records
