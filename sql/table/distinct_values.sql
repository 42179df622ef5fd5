-- One row per known value of each column, under its most frequent spelling.
with counted as (
    select attribute, number, word, min(text) as text, count(*) as spellings, sum(weight) as weight
    from {{ readings }} as readings
    where missing_code is null
    group by attribute, number, word
),

-- Few values have several spellings, so only those are ranked.
ranked as (
    select
        readings.attribute,
        readings.number,
        readings.word,
        readings.text,
        counted.weight,
        row_number() over (
            partition by readings.attribute, readings.number, readings.word
            order by sum(readings.weight) desc, readings.text
        ) as place
    from {{ readings }} as readings
    inner join counted
        on counted.attribute = readings.attribute
        and counted.word = readings.word
        and counted.number is not distinct from readings.number
    where missing_code is null and spellings > 1
    group by readings.attribute, readings.number, readings.word, readings.text, counted.weight
)

select attribute, number, word, text as label, cast(weight as bigint) as weight
from counted
where spellings = 1

union all

select attribute, number, word, text, cast(weight as bigint)
from ranked
where place = 1
