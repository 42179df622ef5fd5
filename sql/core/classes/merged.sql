-- The tallies of many chunks as one. With `own`, a row of each of those profiles joins its own class.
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
from (
    select * from {{ tally }} as tally
{% if own %}
    union all
    select profile, decision, 1{{ ', null, null, null' if graded }}{{ ', %d' % (log_of_zero * scale) if fuzzy }}
    from {{ own }} as own
{% endif %}
) as tally
group by class_id, decision
