-- For Spark: one row per file or partition of a source, with its number of rows.
select part, count(*) as size from {{ rows }} group by part
