-- One row per profile: all that is reported about each of its rows. With several
-- `slices`, only the profiles whose class is in the one with this `number`.
-- Most classes have one decision, so lists and memberships are worked out only for the others.
with mixed as (
    select tally.class_id, decision, weight
    from {{ tally }} as tally
    inner join {{ class_sizes }} as sizes on sizes.class_id = tally.class_id
    where is_mixed and weight > 0{{ ' and tally.class_id %% %d = %d' % (slices, number) if slices > 1 }}
),

possible as (
    select class_id, {{ sorted_list('label') }} as possible_decisions
    from mixed
    inner join {{ labels }} as labels on code = decision
    group by class_id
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
    ) as possible_decisions,
    case
        when x.decision = 0 then null
        when labelled = 1 then 'alone'
        when positives.profile is not null then 'confirmed'
        else 'conflict'
    end as evidence
{% if conflicts %}
    , conflict_row
    , exp(conflicts.log_degree) as conflict_degree
{% endif %}
{% if fuzzy %}
    , lower_degree
{% endif %}
from {{ class_ids }} as x
inner join {{ class_sizes }} as sizes on sizes.class_id = x.class_id
left join mixed as own on own.class_id = x.class_id and own.decision = x.decision
left join possible on possible.class_id = x.class_id
left join {{ positives }} as positives on positives.profile = x.profile
left join {{ labels }} as labels on labels.code = x.decision
left join {{ labels }} as sole on sole.code = last_decision
{% if conflicts %}
left join {{ conflicts }} as conflicts on conflicts.profile = x.profile
{% endif %}
{% if fuzzy %}
left join {{ fuzzy }} as fuzzy on fuzzy.class_id = x.class_id and concept = x.decision
{% endif %}
{% if slices > 1 %}
where x.class_id % {{ slices }} = {{ number }}
{% endif %}
