-- The commonest labels of some columns, and with a null code, how many of their labels occur once.
with weighed as (
    select known.attribute, code, weight
    from {{ values }} as known
    inner join {{ distinct_values }} as counted
        on counted.attribute = known.attribute
        and counted.word = known.word
        and counted.number is not distinct from known.number
    where known.attribute in ({{ attributes | join(', ') }})
),

ranked as (
    select *, row_number() over (partition by attribute order by weight desc, code) as place
    from weighed
    where weight >= {{ least_rows }}
)

select attribute, code, weight from ranked where place <= {{ most }}

union all

select attribute, cast(null as int), count(*) from weighed where weight = 1 group by attribute

order by attribute, weight desc, code
