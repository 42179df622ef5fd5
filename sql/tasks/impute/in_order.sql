-- Sorted, so that equal models are equal files.
select * from {{ table }} as unsorted order by all
