-- One row per decision and set of conjunctions that rows match, with a bit for each in the words.
{% from 'tasks/rules/conditions.sql' import meets_each %}
{% set names %}{% for _ in words %}word{{ loop.index0 }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
with packed as (
    select
        decision
{% for conjunctions in words %}
        , cast(0 as bigint)
    {% for conditions in conjunctions %}
        + cast({{ meets_each(conditions, columns) }} as bigint) * {{ 2 ** loop.index0 }}
    {% endfor %}
        as word{{ loop.index0 }}
{% endfor %}
    from {{ drawn }} as drawn
)

select dense_rank() over (order by {{ names }}) as number, decision, count(*) as weight, {{ names }}
from packed
group by decision, {{ names }}
order by number, decision
