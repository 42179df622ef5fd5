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
        max(number) - min(number) + 1 = count(*) and bool_and(number = floor(number)) as consecutive
    from {{ distinct_values }}
    group by attribute
)

select sizes.attribute, size, coalesce(consecutive, false) as consecutive, example
from sizes
left join case_clashes on case_clashes.attribute = sizes.attribute
