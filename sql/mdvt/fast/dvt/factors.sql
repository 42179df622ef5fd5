{{ joins_as_written() }}
-- Eq. 16 for some attributes, when a missing cell's probabilities are the same in every row.
{% from 'macros/packed.sql' import code %}
select
    pairs.x,
    pairs.y,
    log_degree
{% for field in fields %}
    + cast((x.m{{ field.word }} & y.m{{ field.word }} & {{ field.mask }}) = 0 as double) * f{{ loop.index }}.log_factor
{% endfor %}
    as log_degree
from {{ pairs }} as pairs
inner join {{ profiles }} as x on x.profile = pairs.x
inner join {{ profiles }} as y on y.profile = pairs.y
{% for field in fields %}
inner join (
    select {{ array_key('code') }} as code, log_factor from {{ factors }} where attribute = {{ field.attribute }}
) as f{{ loop.index }}
    on f{{ loop.index }}.code = greatest({{ code(field, 'x.') }}, {{ code(field, 'y.') }})
{% endfor %}
