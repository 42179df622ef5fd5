-- The lines of best.sql from several tiers of values, as one for each cell.
select row_id, max(total) as total, max(best) as best from {{ best }} as tiers group by row_id
