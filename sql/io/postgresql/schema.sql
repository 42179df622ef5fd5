-- The schema for a new table, if it exists, and whether we may create one there.
select cast(nspname as text), has_schema_privilege(oid, 'create')
from pg_namespace
where nspname in (coalesce({{ name | literal }}, current_schema()), lower({{ name | literal }}))
order by nspname = {{ name | literal }} desc
limit 1
