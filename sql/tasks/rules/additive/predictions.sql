-- One row per row: the concept with the best score, and the first three of its rules that the row
-- matches. `own_rules` lists them from the heaviest. A tie goes to the larger concept.
with winners as (
    select
        *,
        case best_score{% for concept in rule_set.by_size %} when score{{ concept }} then {{ concept }}{% endfor %} end as concept
    from {{ scores }} as scores
),

explained as (
    select
        *,
        list_filter(
            cast(case concept
{% for concept, numbers in own_rules.items() %}
                when {{ concept }} then [{% for number in numbers %}{{ number }} * met{{ number }}{{ ', ' if not loop.last }}{% endfor %}]
{% endfor %}
            end as int[]),
            lambda number: number > 0
        ) as reasons
    from winners
)

select
    row_id,
    concept,
    1 / all_odds as confidence,
    case when 0{% for _ in rule_set.rules %} + met{{ loop.index }}{% endfor %} > 0 then 'complete' else 'none' end as matched,
    reasons[1] as rule,
    reasons[2] as rule_2,
    reasons[3] as rule_3
from explained
