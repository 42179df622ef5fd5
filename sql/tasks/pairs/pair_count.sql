-- The number of ordered pairs of different rows that are related.
select coalesce(sum({{ huge('x.weight') }} * tally.weight), 0) - {{ rows }}
from {{ tally }} as tally
inner join {{ class_ids }} as x on x.class_id = tally.class_id
