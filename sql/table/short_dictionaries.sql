-- The dictionaries that are short enough to be written into a query.
select attribute, spelling, code
from (select *, count(*) over (partition by attribute) as spellings from {{ dictionary }}) as sized
where spellings <= {{ most }}
order by attribute, spelling
