-- One row about a column of text: its known cells, and how many different hashes they have.
-- A token such as NA makes it doubtful, since the survey has yet to say whether that is known.
{% from 'macros/parse.sql' import cleaned, missing_code, number_in %}
with texts as (
    select {{ cleaned('s' ~ column.index) }} as text from {{ source }} as source
),

cells as (
    select text, {{ number_in('text') }} as number from texts
)

select
    count(*) as known,
    count(distinct md5({{ 'lower(text)' if ignore_case else 'text' }})) as hashes,
    -- No date is this long, and a number in any notation is all digits and signs.
    bool_or(length(text) >= {{ long }} and not {{ matches('text', '([^\\pL]|[eE])*') }}) as is_text,
    bool_or(text in ({{ tokens.not_available | map('literal') | join(', ') }})) as is_doubtful
from cells
where {{ missing_code('text', 'number', tokens) }} is null
