-- Every `step`th row in a seeded order of their contents, which the order of the rows cannot change.
-- Taking the hashes below a limit would be simpler, but would take all of a row's twins or none.
with placed as (
    select row_id, row_number() over (order by hash(content, {{ seed }}), row_id) - 1 as place
    from {{ contents }} as contents
{% if knowing is not none %}
    where row_id in (select row_id from {{ codes }} as codes where v{{ knowing }} > 0)
{% endif %}
)

select row_id, cast(0 as ubigint) as key from placed where place % {{ step }} = 0
