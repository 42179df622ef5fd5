-- The tallies of many chunks as one.
select
    class_id,
    decision,
    cast(sum(weight) as bigint) as weight
{% if graded %}
    , max(highest) as highest
    , min(lowest) as lowest
    , max(strongest) as strongest
{% endif %}
{% if fuzzy %}
    , sum(log_apart) as log_apart
{% endif %}
from {{ tally }} as tally
group by class_id, decision
