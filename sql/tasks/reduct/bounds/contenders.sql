-- The profiles whose ln P(x,x) may still be as low as `level`, by closer floors under its factors.
with floors as (
    select profile, min(log_agreement) + coalesce(sum(ln(factor)), 0) as log_floor
    from {{ low }} as low
    left join {{ factors }} as factors on row_id = profile
    group by profile
)

select profile from floors where log_floor <= {{ level | literal }} order by log_floor, profile limit {{ most }}
