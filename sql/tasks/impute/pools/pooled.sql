-- How often each value of some columns is known in each decision class, and in all rows: owner 0.
with counted as (from {{ counted }})

select decision as owner, attribute, code, number, weight from counted where decision > 0
union all
select 0, attribute, code, number, weight from counted
