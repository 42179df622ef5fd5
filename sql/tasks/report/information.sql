-- One row per attribute: the share of the decision's entropy that knowing it removes. A missing
-- cell removes nothing, so the gain among the known cells is scaled by their share, as in C4.5.
{% from 'macros/cells.sql' import profile_cells %}
with counts as (
    select attribute, code, decision, cast(sum(weight) as double) as n
    from {{ profile_cells(profiles, ['decision', 'weight'], fields) }} as cells
    where code > 0 and decision > 0
    group by attribute, code, decision
),

gains as (
    select
        attribute,
        n * ln(
            n * sum(n) over (partition by attribute)
            / sum(n) over (partition by attribute, code) / sum(n) over (partition by attribute, decision)
        ) as gain
    from counts
),

concepts as (
    select cast(sum(weight) as double) as n from {{ profiles }} as profiles where decision > 0 group by decision
),

entropy as (select sum(n * ln({{ labelled }} / n)) as total from concepts)

select attribute, coalesce(greatest(round(sum(gain) / nullif(max(total), 0), 9), 0), 0) as information
from gains
cross join entropy
group by attribute
