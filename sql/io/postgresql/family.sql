-- The tables whose rows change with this one's: itself, its partitions, and those it is part of.
with recursive below as (
    select cast(cast({{ table | literal }} as regclass) as oid) as oid
    union
    select inhrelid from pg_inherits join below on inhparent = below.oid
),

above as (
    select cast(cast({{ table | literal }} as regclass) as oid) as oid
    union
    select inhparent from pg_inherits join above on inhrelid = above.oid
)

select cast(n.nspname as text), cast(c.relname as text)
from pg_class as c
join pg_namespace as n on n.oid = c.relnamespace
where c.oid in (select oid from below union select oid from above)
