-- One row per column: its number of distinct values, before any cutting.
select attribute, count(*) as size from {{ distinct_values }} group by attribute
