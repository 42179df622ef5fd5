-- One row per new row. For each of the model's attributes, x is the value if it is known, and k is
-- -1 for do-not-care, else 0. Without a source, this reads the row of an outer query.
{% from 'macros/parse.sql' import cleaned, magnitude, missing_code, number_in %}
{# A cell of any type, spelt as the training table would have spelt it. #}
{% macro respelt(cell, attribute, column) %}
{% set text = 'cast(' ~ cell ~ ' as string)' %}
case
    when lower(typeof({{ cell }})) = 'boolean' then case {{ text }}
        when 'true' then {{ attribute.word_for(true) | literal }} when 'false' then {{ attribute.word_for(false) | literal }} end
{% if attribute.kind == 'text' %}
    when lower(typeof({{ cell }})) in ('double', 'float') then regexp_replace({{ text }}, '[.]0$', '')
{% elif column.notation == 'comma' %}
    when lower(typeof({{ cell }})) not in ('varchar', 'string') then replace({{ text }}, '.', ',')
{% endif %}
    else {{ text }}
end
{%- endmacro %}
select
    row_id
{% for attribute, column, _ in readings %}
    {% set i = column.index %}
    , case when code{{ i }} is null then {{ 'text' if attribute.kind == 'text' else 'number' }}{{ i }} end as x{{ i }}
    , {{ 'case when code%d = -1 then -1 else 0 end' % i if attribute.has_kinds else 0 }} as k{{ i }}
    {% if source %}
    , case when code{{ i }} is null then text{{ i }} end as written{{ i }}
    {% endif %}
{% endfor %}
from (
    select
        *
{% for attribute, column, _ in readings %}
    {% set text, number = 'text' ~ column.index, 'number' ~ column.index %}
        , coalesce({{ missing_code(text, number, tokens) }}
    {% if attribute.kind != 'text' %}
            , case when {{ text }} in ({{ tokens.not_available | map('literal') | join(', ') }}) then 0 end
    {% endif %}
        , null) as code{{ column.index }}
{% endfor %}
    from (
        select
            row_id
{% for attribute, column, _ in readings %}
    {% set cell = 's' ~ column.index %}
    {% if column.type == 'string' %}
            , {{ cleaned(cell) }} as text{{ column.index }}
    {% else %}
            , case when {{ cell }} is not null then 'typed' end as text{{ column.index }}
    {% endif %}
    {% if attribute.kind != 'text' %}
            , {{ magnitude(column) }} as number{{ column.index }}
    {% else %}
            , {{ number_in(trimmed(cell)) if tokens.numbers else 'cast(null as double)' }} as number{{ column.index }}
    {% endif %}
{% endfor %}
        from (
            select
                {{ 'row_id' if source else 0 }}
{% for attribute, column, cell in readings %}
                , {{ respelt(cell, attribute, column) if column.type == 'string' else cell }}
{% endfor %}
{% if source %}
            from {{ source }} as source
{% endif %}
        ) as stored(row_id{% for _, column, _ in readings %}, s{{ column.index }}{% endfor %})
    ) as parsed
) as judged
