-- A part's profiles, with twins as one. Its `origin` is the shard of its first row.
select
    {{ 'cast(row_number() over () as int)' if numbered else 'min(first_row)' }} as profile,
    min(first_row) as first_row,
    cast(sum(weight) as bigint) as weight,
    {{ key | join(', ') }},
    min(origin) as origin,
    min(elsewhere) as elsewhere
from {{ routed }} as routed
group by {{ key | join(', ') }}
