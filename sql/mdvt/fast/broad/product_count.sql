-- The number of multiplications that products.sql would take.
select cast(sum(cues * cues) / 2 as bigint) from (select count(*) as cues from {{ weights }} group by v) as by_value
