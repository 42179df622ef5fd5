-- The number of rows with each pattern. Each group's patterns are numbered on from the last group's.
{% for _, first in groups %}
select g{{ loop.index0 }} + {{ first }} as pattern, cast(sum(weight) as bigint) as weight from {{ patterned }} group by g{{ loop.index0 }}
{{ 'union all' if not loop.last }}
{% endfor %}
