-- The conflicts that are likeliest to be related: those whose rows miss the least.
select conflicts.x, conflicts.y
from {{ conflicts }} as conflicts
inner join {{ floors }} as x on x.profile = conflicts.x
inner join {{ floors }} as y on y.profile = conflicts.y
order by x.log_floor + y.log_floor desc, conflicts.x, conflicts.y
limit {{ most }}
