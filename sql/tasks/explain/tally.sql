-- x's class: its number of rows of each decision, the largest first.
select label, count(*) as size
from {{ neighbours }} as neighbours
where in_class
group by label
order by size desc, label nulls last
