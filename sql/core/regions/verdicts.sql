-- One row per profile: all that is reported about each of its rows.
-- Most classes have one decision, so lists and memberships are worked out only for the others.
with mixed as (
    select tally.granule, decision, weight
    from {{ tally }} as tally
    inner join {{ class_sizes }} as sizes on sizes.granule = tally.granule
    where is_mixed and weight > 0
),

possible as (
    select granule, {{ sorted_list('label') }} as possible_decisions
    from mixed
    inner join {{ labels }} as labels on code = decision
    group by granule
)

select
    {% for column in ['first_row', 'weight'] + key %}x.{{ column }}, {% endfor %}

    labels.label,
    case
        when x.decision = 0 then 'unlabelled'
        when positives.profile is not null then 'positive'
        else 'boundary'
    end as region,
    class_size,
    case when x.decision > 0 then coalesce(cast(own.weight as double) / labelled, 1) end as membership,
    coalesce(
        possible_decisions,
        case when last_decision > 0 then {{ array(['sole.label']) }} else {{ array([]) }} end
    ) as possible_decisions
{% if conflicts %}
    , conflict_row
    , exp(conflicts.log_degree) as conflict_degree
{% endif %}
{% if fuzzy %}
    , lower_degree
{% endif %}
from {{ granules }} as x
inner join {{ class_sizes }} as sizes on sizes.granule = x.granule
left join mixed as own on own.granule = x.granule and own.decision = x.decision
left join possible on possible.granule = x.granule
left join {{ positives }} as positives on positives.profile = x.profile
left join {{ labels }} as labels on labels.code = x.decision
left join {{ labels }} as sole on sole.code = last_decision
{% if conflicts %}
left join {{ conflicts }} as conflicts on conflicts.profile = x.profile
{% endif %}
{% if fuzzy %}
left join {{ fuzzy }} as fuzzy on fuzzy.granule = x.granule and concept = x.decision
{% endif %}
