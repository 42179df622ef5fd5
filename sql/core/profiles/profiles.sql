-- One row per distinct packed row. The `rows` may be profiles already, with twins among them.
{% from 'macros/packed.sql' import masks %}
{% set are_profiles = are_profiles is defined %}
{% set first_row = 'min(rows.first_row)' if are_profiles else 'min(row_id)' %}
select
    {{ first_row }} as profile,
    {{ first_row }} as first_row,
    cast({{ 'sum(weight)' if are_profiles else 'count(*)' }} as bigint) as weight,
    {{ masks(words) }},
    {{ key | join(', ') }}
from {{ rows }} as rows
group by {{ key | join(', ') }}
