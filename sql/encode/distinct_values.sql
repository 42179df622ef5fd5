-- One row per known value of each column, under its most frequent spelling.
with texts as (
    select attribute, number, word, text, sum(weight) as weight
    from {{ readings }}
    where missing_code is null
    group by attribute, number, word, text
),

ranked as (
    select
        *,
        row_number() over (partition by attribute, number, word order by weight desc, text) as place,
        sum(weight) over (partition by attribute, number, word) as value_weight
    from texts
)

select attribute, number, word, text as label, cast(value_weight as bigint) as weight
from ranked
where place = 1
