-- The columns of a table's primary key, in its order.
select cast(a.attname as text)
from pg_constraint as c
cross join unnest(c.conkey) with ordinality as part(attnum, place)
join pg_attribute as a on a.attrelid = c.conrelid and a.attnum = part.attnum
where c.conrelid = cast({{ table | literal }} as regclass) and c.contype = 'p'
order by part.place
