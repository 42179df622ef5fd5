-- The source, with the `typed` columns in their types and their missing cells as null.
{% from 'macros/parse.sql' import cleaned, magnitude, missing_code, missing_magnitude, number_in %}
{% from 'macros/typed.sql' import typed_value %}
with parsed as (
    select
        *
{% for column in typed.values() if column.read.kind != 'text' %}
    {% set read = column.read %}
    {% if read.type == 'string' != column.type and read.kind == 'number' and read.notation == 'plain' %}
        {# Every known cell is a number, so the quick cast agrees with the strict reading. #}
        , coalesce(try_cast(s{{ read.index }} as double), {{ magnitude(read) }}) as m{{ read.index }}
    {% else %}
        , {{ magnitude(read) }} as m{{ read.index }}
    {% endif %}
{% endfor %}
    from {{ source }} as source
)

select
    row_id
{% for stored in columns %}
    {% set cell, number = 's' ~ stored.index, 'm' ~ stored.index %}
    {% if stored.index not in typed %}
    , {{ cell }}
    {% else %}
    {% set column, text = typed[stored.index], cleaned('cast(%s as string)' % cell) %}
    , case
        {% if column.read.kind == 'text' %}
        when {{ missing_code(text, number_in(text) if column.tokens.numbers else 'cast(null as double)', column.tokens) }} is null
        {% else %}
        when coalesce({{ missing_magnitude(column.read, number, column.tokens, 1) }}, 1) = 1
        {% endif %}
        {% if column.type != stored.type %}
        then {{ typed_value(column, cell, number) }}
        {% else %}
        then {{ text if trim and stored.type == 'string' else cell }}
        {% endif %}
    end as {{ cell }}
    {% endif %}
{% endfor %}
from parsed
