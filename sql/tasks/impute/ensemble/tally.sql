-- The combinations of some columns' codes, with the number of rows that have each.
select {{ key | join(', ') }}, count(*) as weight from {{ codes }} as codes group by all
