-- The first rows whose id is the given text.
{% from 'macros/parse.sql' import cleaned %}
{% set cell = 'cast(s%d as string)' % id %}
select row_id
from {{ source }} as source
where {{ cleaned(cell) }} = {{ cleaned(name | literal) }}
order by row_id
limit {{ most }}
