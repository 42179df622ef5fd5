-- One row per input row and concept, where the row's class meets the concept or its upper
-- approximation holds the row.
with facts as (
    select x.profile, tally.decision as concept, cast(tally.weight as double) / nullif(labelled, 0) as membership,
        false as in_lower, false as in_upper
    from {{ tally }} as tally
    inner join {{ class_sizes }} as sizes on sizes.class_id = tally.class_id
    inner join {{ class_ids }} as x on x.class_id = tally.class_id
    where tally.decision > 0 {{ 'and tally.weight > 0' if not fuzzy }}

    union all

    select profile, concept, 0, in_lower, true from {{ approximations }} as approximations
),

merged as (
    select profile, concept, coalesce(max(membership), 0) as membership, bool_or(in_lower) as in_lower, bool_or(in_upper) as in_upper
    from facts
    group by profile, concept
)

select
    row_id as "row",
    label as concept,
    membership,
    in_lower,
    in_upper
{% if fuzzy %}
    , coalesce(lower_degree, 0) as lower_degree
    , coalesce(upper_degree, 0) as upper_degree
{% endif %}
from {{ members }} as members
inner join merged on merged.profile = members.profile
inner join {{ labels }} as labels on code = merged.concept
{% if fuzzy %}
left join {{ fuzzy }} as fuzzy on fuzzy.class_id = merged.profile and fuzzy.concept = merged.concept
{% endif %}
order by row_id, code
