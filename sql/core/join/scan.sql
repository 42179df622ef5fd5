{{ joins_as_written() }}
{{ filters_as_written() }}
-- The tolerant pairs between two sets of profiles, by testing every pair: those that differ in
-- one of the columns `unlike` or, without any, those with x > y.
{% from 'macros/packed.sql' import tolerant %}
select x.profile as x, y.profile as y
from {{ xs }} as x
cross join {{ ys }} as y
where {{ tolerant(words) }}
{% if unlike %}
and ({% for column in unlike %}{{ ' or ' if not loop.first }}x.{{ column }} != y.{{ column }}{% endfor %})
{% else %}
and x.profile > y.profile
{% endif %}
