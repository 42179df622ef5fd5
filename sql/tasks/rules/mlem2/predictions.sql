-- One row per row: the concept with the most votes, and its strongest rule. A tie goes to the larger
-- concept, as does a row that gets no vote. `strongest` is a ranked_vote, from which the rule is unpacked.
{% from 'tasks/rules/conditions.sql' import count_of %}
with ranked as (
    select
        row_id,
        {{ rule_span - 1 }} - strongest % {{ rule_span }} as rule,
        cast(votes as double) / sum(votes) over (partition by row_id) as share,
        row_number() over (partition by row_id order by votes desc, place) as ranking
    from {{ votes }} as votes
    inner join {{ concepts }} as concepts on concepts.concept = votes.concept
),

winners as (
    select new_rows.row_id, rules.rule, concept, share, confidence, length, {{ count_of('met', words) }} as met
    from {{ rows }} as new_rows
    left join ranked on ranked.row_id = new_rows.row_id and ranking = 1
    left join {{ rules }} as rules on rules.rule = ranked.rule
)

select
    row_id,
    coalesce(concept, {{ commonest }}) as concept,
    coalesce(least(share, confidence) * (met / length), {{ commonest_share | literal }}) as confidence,
    rule,
    case when rule is null then 'none' when met = length then 'complete' else 'partial' end as matched
from winners
