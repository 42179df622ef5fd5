-- One row per distinct cell, read as its column's kind. Cells are equal when `number` and `word` are.
{% from 'macros/parse.sql' import excess_digits, fraction_digits, missing_code_by_column %}
with kinds as (
    select
        spellings.*,
        kind,
        notation,
        -- Adding 0 makes -0 equal to 0.
        0 + case
{% for notation in notations %}
{% from 'macros/notations.sql' import read_as %}
            when notation = {{ notation | literal }} then {{ read_as('text', notation) }}
{% endfor %}
            when kind = 'number' then number
            when kind = 'time' then moment
        end as magnitude
    from {{ spellings }} as spellings
    inner join {{ kinds }} as kinds on kinds.attribute = spellings.attribute
)

select
    attribute,
    spelling,
    text,
    weight,
    coalesce(
        missing_code,
{% if notations or own_tokens %}
        {{ missing_code_by_column('text', 'magnitude', tokens, own_tokens) }},
{% endif %}
        case when kind != 'text' and not_available then 0 end
    ) as missing_code,
    magnitude as number,
    case
        when kind = 'text' then {{ 'lower(text)' if ignore_case else 'text' }}
{% if is_exact %}
        when magnitude is null then ''
        when kind = 'number' then {{ excess_digits('text', 'magnitude', is_plain=not notations) }}
        else {{ fraction_digits('text') }}
{% else %}
        -- From 2^53, just over 9e15, doubles cannot tell integers apart, so their digits do.
        when kind = 'number' and abs(magnitude) > 9e15
            then coalesce(cast(try_cast(text as decimal(38, 0)) as string), text)
        else ''
{% endif %}
    end as word
from kinds
