-- The table as integers, one row per input row. Codes below 1 are the kinds of missing cell.
-- In a batch for a saved model, a column's last code stands for whatever the model never saw.
{% from 'macros/batch.sql' import known_kinds %}
{% from 'macros/parse.sql' import cut_code, magnitude %}
select
    row_id
{% for name, column in columns.items() %}
    {% set code -%}
    {% if column.cuts is not none %}
        {{ cut_code(column, 'm' ~ column.index, tokens, column.size if is_batch else 0) }}
    {% elif column.index in short %}
        coalesce([{{ short[column.index].values() | join(', ') }}][list_position([{{ short[column.index] | map('literal') | join(', ') }}], cast(s{{ column.index }} as string))], 0)
    {% else %}
        coalesce(d{{ column.index }}.code, 0)
    {% endif %}
    {% endset %}
    , cast({{ known_kinds(code | trim, column) if is_batch else code | trim }} as {{ column.code_type }}) as {{ name }}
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
