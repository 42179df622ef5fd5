-- The table as integers, one row per input row. Codes below 1 are the kinds of missing cell.
{% from 'macros/parse.sql' import interval_code, magnitude, missing_magnitude %}
select
    row_id
{% for name, column in columns.items() %}
    {% set text = 'cast(s' ~ column.index ~ ' as string)' %}
    , cast(coalesce(
    {% if column.cuts is not none %}
        {% set number = 'm' ~ column.index %}
        {{ missing_magnitude(column, number, tokens) }},
        {{ interval_code(number, column.cuts) }},
    {% elif column.index in short %}
        {{ element(
            array(short[column.index].values()),
            position_in(array(short[column.index] | map('literal')), text)
        ) }},
    {% else %}
        d{{ column.index }}.code,
    {% endif %}
        0
    ) as {{ column.code_type }}) as {{ name }}
{% endfor %}
{% if 'decision' not in columns %}
    , 0 as decision
{% endif %}
from (
    select
        *
{% for column in columns.values() if column.cuts is not none %}
        , {{ magnitude(column) }} as m{{ column.index }}
{% endfor %}
    from {{ source }}
) as source
{% for column in columns.values() if column.cuts is none and column.index not in short %}
left join (select spelling, code from {{ dictionary }} where attribute = {{ column.index }}) as d{{ column.index }}
    on d{{ column.index }}.spelling = cast(s{{ column.index }} as string)
{% endfor %}
