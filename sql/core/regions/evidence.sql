-- The labelled rows of each decision, by the number of labelled rows in their class.
select labelled, x.decision, cast(sum(x.weight) as bigint) as weight
from {{ class_ids }} as x
inner join {{ class_sizes }} as sizes on sizes.class_id = x.class_id
where x.decision > 0
group by labelled, x.decision
