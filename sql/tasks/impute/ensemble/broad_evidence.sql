-- As evidence.sql, for a target with too many values to list them all. Such a target has one chain.
-- One row per granule and value among its most probable, with ln(p / inherited).
-- This ratio never falls along the chain, so scores.sql takes its maximum, not its sum.
-- An extra row with code 0 has the ratio for p = 1, which turns the others back into probabilities.
with placed as (
    select
        smoothed.*,
        row_number() over (partition by smoothed.link, granule order by probability desc, code) as place
    from {{ smoothed }} as smoothed
    inner join {{ links }} as links on links.link = smoothed.link
    where is_broad
),

listed as (
    select link, granule, code, probability / inherited as ratio from placed where place <= {{ most_values }}
    union all
    select link, granule, 0, 1 / inherited from placed where place = 1
)

select
    {{ div('link', most_links) }} as target,
    granule * {{ most_links }} + link % {{ most_links }} as probe,
    code,
    cast(round({{ scale }} * ln(ratio)) as int) as evidence
from listed
