-- The number of rows whose class holds no other row.
select coalesce(sum(x.weight), 0)
from {{ class_ids }} as x
inner join (select class_id from {{ tally }} as tally group by class_id having sum(weight) = 1) as alone
    on alone.class_id = x.class_id
