-- Sums that were taken in pieces, added up.
select {{ key | join(', ') }}{% for column in sums %}, cast(sum({{ column }}) as bigint) as {{ column }}{% endfor %}

from {{ rowset }} as pieces
group by {{ key | join(', ') }}
