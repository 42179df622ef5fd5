-- One row per code of each column. Codes run from 1 in the values' sort order.
select
    attribute,
    cast(row_number() over (partition by attribute order by number, word) as int) as code,
    label,
    number,
    word
from {{ distinct_values }}
where attribute in ({{ uncut | join(', ') or 'null' }})

union all

select attribute, code, label, cast(null as double), cast(null as string)
from {{ intervals }} as intervals
