-- Eq. 20 without a pass over all pairs: the untried profiles that are likeliest to set one of its
-- terms. A profile's bounds can only move away from the best so far, so one beyond it never will.
select class_id as profile
from {{ bounds }} as bounds
where class_id not in (select profile from {{ tried }})
    and {{ 'highest < ' if term == 'first' else 'lowest > ' }}{{ best | literal }}
order by {{ 'highest' if term == 'first' else 'lowest desc' }}, class_id
limit {{ count }}
