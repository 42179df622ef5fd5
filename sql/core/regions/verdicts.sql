{{ joins_as_written() }}
-- One row per profile: all that is reported about each of its rows. With several
-- `slices`, only the profiles whose class is in the one with this `number`.
-- Most classes have one decision in all their rows, so only the others get a list of them.
with mixed as (
    select tally.class_id, decision, weight
    from {{ tally }} as tally
    inner join {{ class_sizes }} as sizes on sizes.class_id = tally.class_id
    where (is_mixed or labelled < class_size) and weight > 0{{ ' and tally.class_id %% %d = %d' % (slices, number) if slices > 1 }}
),

possible as (
    select class_id, list_sort(list(label)) as possible_decisions
    from mixed
    inner join {{ labels }} as labels on code = decision
    group by class_id
)

select
    {% for column in ['first_row', 'weight'] + key %}x.{{ column }}, {% endfor %}

    labels.label,
    positives.profile is not null as is_positive,
    labelled = 1 as is_alone,
    class_size,
    case when x.decision > 0 then coalesce(cast(own.weight as double) / labelled, 1) end as membership,
    possible_decisions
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
{% if conflicts %}
left join {{ conflicts }} as conflicts on conflicts.profile = x.profile
{% endif %}
{% if fuzzy %}
left join {{ fuzzy }} as fuzzy on fuzzy.class_id = x.class_id and concept = x.decision
{% endif %}
{% if slices > 1 %}
where x.class_id % {{ slices }} = {{ number }}
{% endif %}
