{{ joins_as_written() }}
-- Eq. 16 and 17 under DVT, for some attributes. Its probabilities are the same in every row, so a
-- factor is one lookup by code, where the plain form would sum over the values for every pair.
-- `selves` says that each pair is of a profile with itself.
{% from 'macros/packed.sql' import code, with_profiles %}
{% set y = 'x.' if selves else 'y.' %}
select
    pairs.x,
    pairs.y,
    log_degree
{% for field in fields %}
    + cast((x.m{{ field.word }} & {{ y }}m{{ field.word }} & {{ field.mask }}) = 0 as double) * f{{ loop.index }}.log_factor
{% endfor %}
    as log_degree
{% if selves %}
from {{ pairs }} as pairs
inner join {{ profiles }} as x on x.profile = pairs.x
{% else %}
from {{ with_profiles(pairs, profiles) }}
{% endif %}
{% for field in fields %}
inner join (
    select {{ array_key('code') }} as code, log_factor from {{ factors }} where attribute = {{ field.attribute }}
) as f{{ loop.index }}
    on f{{ loop.index }}.code = greatest({{ code(field, 'x.') }}, {{ code(field, y) }})
{% endfor %}
