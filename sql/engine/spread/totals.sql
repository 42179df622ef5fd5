-- The sums that a shard has for each key.
select {{ spread.key | join(', ') }}, {{ part }} as part{% for column in spread.sums %}, cast(sum({{ column }}) as bigint) as {{ column }}{% endfor %}

from {{ spread.rowset }} as lines
group by {{ spread.key | join(', ') }}
