-- The least number of each shard's range, for ranges that share out a sample evenly.
with placed as (
    select *, ntile({{ count }}) over (partition by attribute order by number) - 1 as part
    from {{ sample }} as sample
),

starts as (
    select attribute, part, min(number) as number from placed group by attribute, part
)

select attribute, number, min(part) as part from starts group by attribute, number
