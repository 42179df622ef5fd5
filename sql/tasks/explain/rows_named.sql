-- The first rows whose id is the given text.
{% set cell = 'cast(s%d as string)' % id %}
select row_id
from {{ source }} as source
where nfc_normalize({{ trimmed(cell) }}) = nfc_normalize({{ trimmed(name | literal) }})
order by row_id
limit {{ most }}
