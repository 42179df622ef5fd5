-- Puts in order the rows that the workers gave.
select * from {{ rows }} as rows order by row_id
