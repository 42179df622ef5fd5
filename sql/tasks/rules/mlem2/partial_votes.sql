{{ joins_as_written() }}
-- As complete_votes.sql, from the rules of which a row meets some conditions. Each of the others
-- halves the vote: `lost` times if the cell is lost, and `contradicted` times if its value differs.
-- A shift by 62 already leaves nothing, and a bigint cannot be shifted much further.
{% from 'tasks/rules/mlem2/words.sql' import ranked_vote, count_of %}
with compared as (
    select row_id, concept, rule, vote, length, {{ count_of('met', words) }} as met, {{ count_of('lost', words) }} as lost
    from {{ rows }} as new_rows
    cross join {{ rules }} as rules
),

cut as (
    select
        row_id,
        concept,
        rule,
        case when met > 0 then vote >> least({{ lost }} * lost + {{ contradicted }} * (length - met - lost), 62) else 0 end as vote
    from compared
)

select row_id, concept, cast(sum(vote) as bigint) as votes, max({{ ranked_vote('vote', rule_span) }}) as strongest
from cut
group by row_id, concept
having sum(vote) > 0
