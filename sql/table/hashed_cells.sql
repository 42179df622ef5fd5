-- The known cells of a column of text, each as a hash.
-- A token such as NA is doubtful, since the survey has yet to say whether that is known.
{% from 'macros/parse.sql' import cleaned, missing_code, number_in %}
with texts as (
    select {{ cleaned('s' ~ column.index) }} as text from {{ source }} as source
),

cells as (
    select text, {{ number_in('text') }} as number from texts
)

select
    md5({{ 'lower(text)' if ignore_case else 'text' }}) as digest,
    -- No date is this long, and a number in any notation is all digits and signs.
    length(text) >= {{ long }} and not {{ matches('text', '([^\\pL]|[eE])*') }} as is_text,
    text in ({{ tokens.not_available | map('literal') | join(', ') }}) as is_doubtful
from cells
where {{ missing_code('text', 'number', tokens) }} is null
