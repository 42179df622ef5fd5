-- One row per distinct packed row.
{% from 'macros/packed.sql' import masks %}
select
    min(row_id) as profile,
    min(row_id) as first_row,
    count(*) as weight,
    {{ masks(words) }},
    {{ key | join(', ') }}
from {{ rows }} as rows
group by {{ key | join(', ') }}
