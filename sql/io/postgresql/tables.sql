-- Each table and view of the users, and whether the search path finds it.
select cast(n.nspname as text), cast(c.relname as text), pg_table_is_visible(c.oid)
from pg_class as c
join pg_namespace as n on n.oid = c.relnamespace
where c.relkind in ('r', 'p', 'v', 'm', 'f')
    and n.nspname not in ('pg_catalog', 'information_schema')
    and not pg_is_other_temp_schema(n.oid)
order by 3 desc, 1, 2
