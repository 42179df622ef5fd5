-- The columns s0, s1, ..., with counts of a duration's unit spelt in ISO 8601, such as PT90.5S.
-- `decimals` has the digits that each such column's unit takes after the seconds.
select
{% for position in range(width) %}
    {% set cell = 's' ~ position %}
    {% if position in decimals %}
    {% set unit = '0.' ~ '0' * (decimals[position] - 1) ~ '1' if decimals[position] else '1.0' %}
    {% set seconds = 'cast(abs(cast(%s as decimal(28, 0))) * %s as string)' % (cell, unit) %}
    case when {{ cell }} < 0 then '-PT' else 'PT' end || rtrim(rtrim({{ seconds }}, '0'), '.') || 'S' as {{ cell }}
    {%- else %}
    {{ cell }}
    {%- endif %}{{ ',' if not loop.last }}
{% endfor %}
from {{ rows }}
