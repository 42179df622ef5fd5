-- One row per key of the JSON records, in order of first use, with the types of its values.
with records as (
    select row_number() over () as number, object from {{ objects }}
)

select
    cell.key,
    list(distinct cell.type) as types,
    max(length(cast(cell.value as string))) filter (
        -- An integer too long for 64 bits is typed as a double.
        where regexp_full_match(cast(cell.value as string), '-?[0-9]+')
    ) as longest_integer
from records, json_each(records.object) as cell
group by cell.key
order by min(cast(number as hugeint) * 4294967296 + cell.id)
limit {{ most }}
