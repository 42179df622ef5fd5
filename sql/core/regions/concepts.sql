-- One row per concept: the sizes of its approximations and regions (Eq. 24 to 26).
with counted as (
    select
        code,
        label,
{% for count in ['size', 'lower', 'upper'] %}
        cast(coalesce(sum({{ count }}), 0) as bigint) as {{ count }}{{ ',' if not loop.last }}
{% endfor %}
    from {{ labels }} as labels
    left join {{ sums }} as sums on concept = code
    group by code, label
)

select
    label as decision,
    size,
    lower,
    upper,
    upper - lower as boundary,
    cast(sum(size) over () - upper as bigint) as negative,
    cast(lower as double) / nullif(upper, 0) as accuracy
from counted
order by code
