-- The first row of each boundary profile, worst first: by the degree of its strongest conflict,
-- where there are degrees, and then by the number of rows in its class that it conflicts with.
with rivals as (
    select x.profile, x.first_row, sum(tally.weight) as rivals, {% for column in key %}x.{{ column }}{{ ', ' if not loop.last }}{% endfor %}

    from {{ tally }} as tally
    inner join {{ class_ids }} as x on x.class_id = tally.class_id
    where tally.decision != x.decision and tally.decision > 0 and x.decision > 0 and tally.weight > 0
    group by all
)

select first_row
from rivals
{% if conflicts %}
inner join {{ conflicts }} as conflicts on conflicts.profile = rivals.profile
{% endif %}
{# Of twins, only the first. #}
qualify first_row = min(first_row) over (partition by {{ key | join(', ') }})
order by {{ 'round(log_degree, 9) desc, ' if conflicts }}rivals desc, first_row
limit {{ most }}
