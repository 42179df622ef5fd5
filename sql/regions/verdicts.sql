-- One row per profile: all that is reported about each of its rows.
with possible as (
    select granule, {{ sorted_list('label') }} as possible_decisions
    from {{ tally }} as tally
    inner join {{ labels }} as labels on code = decision
    where weight > 0
    group by granule
)

select
    {% for column in ['first_row', 'weight'] + key %}x.{{ column }}, {% endfor %}

    label,
    case
        when x.decision = 0 then 'unlabelled'
        when positives.profile is not null then 'positive'
        else 'boundary'
    end as region,
    class_size,
    case when x.decision > 0 then cast(own.weight as double) / labelled end as membership,
    coalesce(possible_decisions, {{ array([]) }}) as possible_decisions
{% if conflicts %}
    , conflict_row
    , exp(conflicts.log_degree) as conflict_degree
{% endif %}
{% if fuzzy %}
    , lower_degree
{% endif %}
from {{ granules }} as x
inner join {{ class_sizes }} as sizes on sizes.granule = x.granule
inner join {{ tally }} as own on own.granule = x.granule and own.decision = x.decision
left join possible on possible.granule = x.granule
left join {{ positives }} as positives on positives.profile = x.profile
left join {{ labels }} as labels on code = x.decision
{% if conflicts %}
left join {{ conflicts }} as conflicts on conflicts.profile = x.profile
{% endif %}
{% if fuzzy %}
left join {{ fuzzy }} as fuzzy on fuzzy.granule = x.granule and concept = x.decision
{% endif %}
