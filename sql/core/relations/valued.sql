{# Stefanowski and Tsoukias: each missing cell, on either side, is a factor of 1 / |V_b|. #}
{% from 'macros/packed.sql' import with_profiles %}

{% macro factor() -%}
power(1e0 / domain_size, cast(x.code = 0 as int) + cast(y.code = 0 as int))
{%- endmacro %}

{% macro fast_degrees(pairs, profiles, incomplete) %}
{{ joins_as_written() }}
-- A profile's missing cells cost the same in all its pairs, so they are multiplied only once.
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
from {{ with_profiles(pairs, 'own') }}
{% endmacro %}
