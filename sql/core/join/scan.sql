{{ joins_as_written() }}
{{ filters_as_written() }}
-- The tolerant pairs between two sets of profiles, by testing every pair.
{% from 'macros/packed.sql' import tolerant %}
select x.profile as x, y.profile as y
from {{ xs }} as x
cross join {{ ys }} as y
where {{ tolerant(words) }}
and x.profile {{ '>' if half else '!=' }} y.profile
