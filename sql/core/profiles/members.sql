-- Each profile once for each of its rows. Only repeated profiles need to be looked up, in
-- `packed_rows`, which is not given if there are none.
{% set wanted = 'between %d and %d' % (rows.start, rows.stop - 1) if rows else 'is not null' %}
select first_row as row_id, profiles.*
from {{ profiles }} as profiles
where weight = 1 and first_row {{ wanted }}
{% if packed_rows %}

union all

select row_id, profiles.*
from {{ packed_rows }} as packed_rows
inner join {{ profiles }} as profiles
    on {% for column in key %}{{ ' and ' if not loop.first }}profiles.{{ column }} = packed_rows.{{ column }}{% endfor %}

where weight > 1 and row_id {{ wanted }}{{ ' and first_row ' ~ wanted if is_shard }}
{% endif %}
