{{ joins_as_written() }}
-- Stefanowski and Tsoukias: a factor of 1 / |V_b| for each missing cell on either side.
with own as (
    select
        profile,
        cast(0 as double)
{% for field, column in incomplete.items() %}
        - cast((m{{ field.word }} & {{ field.mask }}) = 0 as double) * ln({{ column.domain_size }})
{% endfor %}
        as log_factor
    from {{ profiles }} as profiles
)

select pairs.x, pairs.y, x.log_factor + y.log_factor as log_degree
from {{ pairs }} as pairs
inner join own as x on x.profile = pairs.x
inner join own as y on y.profile = pairs.y
