-- The number of rows with each pattern. Patterns are numbered through all the groups.
{% from 'profiles/packed.sql' import pattern %}
{% set patterns = [] %}
{% for group, first in groups %}{{ patterns.append('cast(%s + %d as int)' % (pattern(group), first)) or '' }}{% endfor %}
select pattern, cast(sum(weight) as bigint) as weight
from (select {{ unnest(array(patterns)) }} as pattern, weight from {{ profiles }} as profiles) as patterns
group by pattern
