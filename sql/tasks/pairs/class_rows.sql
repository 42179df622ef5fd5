-- The sum of every row's class size.
select coalesce(sum(cast(x.weight as hugeint) * tally.weight), 0)
from {{ tally }} as tally
inner join {{ class_ids }} as x on x.class_id = tally.class_id
