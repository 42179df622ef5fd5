-- One row per distinct cell, read as its column's kind. Cells are equal when `number` and `word` are.
with kinds as (
    select
        spellings.*,
        kind,
        case kind when 'number' then number + 0 when 'time' then moment end as magnitude
    from {{ spellings }} as spellings
    inner join {{ kinds }} as kinds on kinds.attribute = spellings.attribute
)

select
    attribute,
    spelling,
    text,
    weight,
    coalesce(missing_code, case when kind != 'text' and not_available then 0 end) as missing_code,
    magnitude as number,
    case
        when kind = 'text' then {{ 'lower(text)' if ignore_case else 'text' }}
        -- Doubles cannot tell long integers apart.
        when kind = 'number' and abs(magnitude) > 9e15
            then coalesce(cast(try_cast(text as decimal(38, 0)) as string), '')
        else ''
    end as word
from kinds
