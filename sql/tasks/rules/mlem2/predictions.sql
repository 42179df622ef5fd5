-- One row per row: the concept with the most votes, and its strongest rule. A tie goes to the larger
-- concept, as does a row that gets no vote. `strongest` is a ranked_vote, from which the rule is unpacked.
{% from 'tasks/rules/mlem2/words.sql' import count_of %}
with ranked as (
    select
        row_id,
        {{ rule_span - 1 }} - strongest % {{ rule_span }} as rule,
        cast(votes as double) as votes,
        cast(sum(votes) over (partition by row_id) as double) as all_votes,
        row_number() over (partition by row_id order by votes.votes desc, place) as ranking
    from {{ votes }} as votes
    inner join {{ concepts }} as concepts on concepts.concept = votes.concept
),

winners as (
    select
        new_rows.row_id,
        rules.rule,
        coalesce(concept, {{ commonest }}) as concept,
        votes / all_votes as vote_share,
        coalesce(ln((votes + {{ vote_scale }}) / (all_votes - votes + {{ vote_scale }})), 0) as margin,
        confidence as rule_confidence,
        length,
        {{ count_of('met', words) }} as met
    from {{ rows }} as new_rows
    left join ranked on ranked.row_id = new_rows.row_id and ranking = 1
    left join {{ rules }} as rules on rules.rule = ranked.rule
)

select
    row_id,
    winners.concept,
{% if calibration %}
    1 / (1 + exp(-({{ calibration.intercept | literal }} + {{ calibration.prior | literal }} * prior + {{ calibration.margin | literal }} * margin))) as confidence,
{% else %}
    coalesce(least(vote_share, rule_confidence) * (met / length), share) as confidence,
{% endif %}
    case when rule is null then 'none' when met = length then 'complete' else 'partial' end as matched,
    rule,
    cast(null as int) as rule_2,
    cast(null as int) as rule_3,
    prior,
    margin
from winners
inner join {{ concepts }} as concepts on concepts.concept = winners.concept
