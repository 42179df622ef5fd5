-- The number of rows with each pattern. Patterns are numbered through all the groups.
{% for _, first in groups %}
select g{{ loop.index0 }} + {{ first }} as pattern, cast(sum(weight) as bigint) as weight from {{ patterned }} group by g{{ loop.index0 }}
{{ 'union all' if not loop.last }}
{% endfor %}
