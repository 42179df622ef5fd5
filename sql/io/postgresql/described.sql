-- Whether a relation is a table, and not a view or the like; and its comment.
select relkind in ('r', 'p'), obj_description(oid, 'pg_class')
from pg_class
where oid = cast({{ table | literal }} as regclass)
