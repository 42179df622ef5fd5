-- Rows with each cell as PostgreSQL would read it from CSV. `types` has each column's type there,
-- and `own` the type that it would have had in a new table.
select
{% for cell in own %}
    {% if own[cell] == 'jsonb' or own[cell].endswith('[]') and types[cell] in ('json', 'jsonb') %}
    cast(to_json({{ cell }}) as string)
    {% elif own[cell].endswith('[]') %}
    '{' || array_to_string(
        [
            coalesce('"' || regexp_replace(item, '["\\]', '\\\0', 'g') || '"', 'NULL')
            for item in cast({{ cell }} as string[])
        ],
        ','
    ) || '}'
    {% elif own[cell] == 'bytea' %}
    '\x' || hex({{ cell }})
    {% elif own[cell].startswith(('date', 'timestamp')) %}
    case
        when {{ cell }} < '0001-01-01' and isfinite({{ cell }})
            then replace(cast({{ cell }} as string), ' (BC)', '') || ' BC'
        else cast({{ cell }} as string)
    end
    {% elif own[cell].startswith(('real', 'double', 'numeric')) and types[cell] in ('smallint', 'integer', 'bigint') %}
    regexp_replace(cast({{ cell }} as string), '\.0+$', '')
    {% elif own[cell] in ('boolean', 'smallint', 'integer', 'bigint', 'real', 'double precision') %}
    {{ cell }}
    {% else %}
    cast({{ cell }} as string)
    {% endif %}
    as {{ cell }}{{ ',' if not loop.last }}
{% endfor %}
from {{ rows }}
