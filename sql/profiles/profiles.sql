-- One row per distinct packed row. Each mask covers the fields that are known.
select
    min(row_id) as profile,
    min(row_id) as first_row,
    count(*) as weight,
{% for fields in words %}
    {% for field in fields %}
    {{ '+ ' if not loop.first }}cast((v{{ field.word }} & {{ field.mask }}) != 0 as bigint) * {{ field.mask }}
    {% endfor %}
    as m{{ loop.index0 }},
{% endfor %}
    {{ key | join(', ') }}
from {{ packed_rows }} as packed_rows
group by {{ key | join(', ') }}
