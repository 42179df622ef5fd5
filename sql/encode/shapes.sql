-- One row per column with a known value: what decides whether it is cut, or is an identifier.
with case_clashes as (
    select attribute, min(label) as example
    from (
        select attribute, min(label) as label
        from {{ distinct_values }}
        where number is null
        group by attribute, lower(word)
        having count(*) > 1
    ) as clashes
    group by attribute
),

sizes as (
    select
        attribute,
        count(*) as size,
        sum(weight) as known,
        case when bool_and(number = round(number)) then max(number) - min(number) + 1 end as integer_span
    from {{ distinct_values }}
    group by attribute
)

select sizes.attribute, size, known, integer_span, example
from sizes
left join case_clashes on case_clashes.attribute = sizes.attribute
