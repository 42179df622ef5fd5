-- For each column with a declared domain: how many declared values never occur.
{% from 'encode/parse.sql' import cleaned, number_in %}
with declared as (
    select distinct
        attribute,
        case when kind = 'number' then {{ number_in(cleaned('spelling')) }} end as number,
        case when kind != 'number' then {{ cleaned('lower(spelling)' if ignore_case else 'spelling') }} end as word
    from {{ domains }} as domains
)

select attribute, count(*) as unseen
from declared
where not exists (
    select 1 from {{ distinct_values }} as seen
    where seen.attribute = declared.attribute
        and (seen.number = declared.number or seen.word = declared.word or seen.label = declared.word)
)
group by attribute
