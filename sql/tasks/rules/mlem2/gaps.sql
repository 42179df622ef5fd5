-- One row per pair of neighbouring values between which a column is cut. With up to `most` values,
-- every pair is. Otherwise half of the cuts are spread evenly over the rows, and half over the
-- distinct values, so that the thin tails get some too.
with numbers as (
    select attribute, number, sum(weight) as weight
    from {{ numbers }} as numbers
    where attribute in ({{ attributes | join(', ') or 'null' }})
    group by attribute, number
),

ranked as (
    select
        *,
        lead(number) over up_to as next_number,
        row_number() over up_to as place,
        count(*) over whole as size,
        sum(weight) over up_to as so_far,
        sum(weight) over whole as known
    from numbers
    window whole as (partition by attribute), up_to as (partition by attribute order by number)
)

{% set half = most // 2 %}
select attribute, number, next_number
from ranked
where next_number is not null and (
    size <= {{ most }}
    or place * {{ half }} // size > (place - 1) * {{ half }} // size
    or so_far * {{ half }} // known > (so_far - weight) * {{ half }} // known
)
