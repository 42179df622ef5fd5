-- One row per concept: its rows that match each conjunction.
{% from 'tasks/rules/conditions.sql' import meets_each %}
select
    decision
{% for conditions in conjunctions %}
    , cast(sum(cast({{ meets_each(conditions, columns) }} as int)) as bigint) as matched{{ loop.index0 }}
{% endfor %}
from {{ coded }} as coded
where decision > 0
group by decision
order by decision
