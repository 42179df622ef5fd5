{{ joins_as_written() }}
-- One row per row and concept: the votes of the rules that the row meets in full.
{% from 'tasks/rules/mlem2/words.sql' import ranked_vote, meets_all %}
select row_id, concept, cast(sum(vote) as bigint) as votes, max({{ ranked_vote('vote', rule_span) }}) as strongest
from {{ rows }} as new_rows
cross join {{ rules }} as rules
where {{ meets_all(words) }}
group by row_id, concept
