-- Rows that the workers gave in any order.
select * from {{ rows }} as rows order by row_id
