-- Eq. 24 to 26: the labelled rows in one region of one concept, in input order.
with upper_approximation as (
    select profile, in_lower from {{ approximations }} as approximations where concept = {{ code }}
),

regions as (
    select
        row_id,
        in_lower as is_lower,  -- Eq. 24: the positive region is the lower approximation.
        u.profile is null as is_negative,  -- Eq. 25: everything outside the upper approximation.
        not in_lower as is_boundary,  -- Eq. 26: the upper approximation less the lower.
        u.profile is not null as is_upper
    from {{ members }} as members
    left join upper_approximation as u on u.profile = members.profile
    where decision > 0
)

select row_id from regions where is_{{ region }} order by row_id
