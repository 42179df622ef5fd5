-- For each column with a declared domain: how many declared values never occur.
{% from 'macros/parse.sql' import cleaned, excess_digits, number_in %}
with spelt as (
    select
        attribute,
        case when kind = 'number' then {{ number_in(cleaned('spelling')) }} end as number,
        {{ cleaned('lower(spelling)' if ignore_case else 'spelling') }} as text
    from {{ domains }} as domains
),

declared as (
    select distinct attribute, number, case when number is null then text else {{ excess_digits('text', 'number') }} end as word from spelt
)

select attribute, count(*) as unseen
from declared
where not exists (
    select 1 from {{ distinct_values }} as seen
    where seen.attribute = declared.attribute
        and case
            when declared.number is null then declared.word in (seen.label, case when seen.number is null then seen.word end)
            else seen.number = declared.number and seen.word = declared.word
        end
)
group by attribute
