-- As ranges.sql, from pieces of the columns.
select attribute, min(lowest) as lowest, max(highest) as highest from {{ ranges }} as ranges group by attribute
