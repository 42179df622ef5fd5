-- The profiles that have some of these cells, numbered from 0 in `place`.
select profile, row_number() over (order by profile) - 1 as place
from (select distinct profile from {{ cells }} as cells) as changed
