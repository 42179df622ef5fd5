-- For each degree: the rows whose strongest conflict has it, and those whose nearest labelled row does.
with nearest as (
    select max(x.weight) as weight, max(highest) as log_degree
    from {{ tally }} as tally
    inner join {{ profiles }} as x on profile = class_id
    where tally.decision > 0 and x.decision > 0 and highest is not null
    group by profile
)

select log_degree, sum(in_conflict) as in_conflict, sum(accompanied) as accompanied
from (
    select log_degree, weight as in_conflict, 0 as accompanied from {{ conflicts }}
    union all select log_degree, 0, weight from nearest
    union all select 0, 0, 0
) as degrees
group by log_degree
