{{ joins_as_written() }}
-- The packed rows whose profile has several rows.
select rows.*
from {{ rows }} as rows
inner join (select {{ key | join(', ') }} from {{ profiles }} where weight > 1) as repeated using ({{ key | join(', ') }})
