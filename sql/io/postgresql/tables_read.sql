-- The tables that this transaction has read, also through views and functions: it has locked them.
select cast(n.nspname as text), cast(c.relname as text)
from pg_locks as held
join pg_class as c on c.oid = held.relation
join pg_namespace as n on n.oid = c.relnamespace
where held.pid = pg_backend_pid() and held.mode = 'AccessShareLock'
