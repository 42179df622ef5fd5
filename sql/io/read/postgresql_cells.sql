-- The cells that PostgreSQL sent as text, in their own types. `parsed` has the engine's name for a
-- type, and `decimals` the type of each numeric column that one can hold.
select
{% for type in types %}
    {% set cell = 's' ~ loop.index0 %}
    {% if type.base in parsed %}
    cast(case
        when ends_with({{ cell }}, 'BC') then regexp_replace({{ cell }}, '^(\S+)(.*) BC$', '\1 (BC)\2')
        else {{ cell }}
    end as {{ parsed[type.base] }})
    {% elif type.base == 'bytea' %}
    unhex(ltrim({{ cell }}, '\x'))
    {% elif type.base == 'character' %}
    rtrim({{ cell }}, ' ')
    {% elif cell in decimals %}
    cast(nullif({{ cell }}, 'NaN') as {{ decimals[cell] }})
    {% else %}
    {{ cell }}
    {% endif %}
    as {{ cell }}{{ ',' if not loop.last }}
{% endfor %}
from {{ rows }}
