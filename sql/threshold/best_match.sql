-- The lowest, among some profiles y, of y's highest degree.
select min(highest) from (select max(log_degree) as highest from {{ degrees }} as degrees group by y) as best
