-- One row per concept: its number of rows.
select decision, cast(sum(weight) as bigint) as size from {{ examples }} group by decision order by decision
