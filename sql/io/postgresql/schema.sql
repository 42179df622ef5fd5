-- The schema for a new table, and whether this user may create one there. As for a table's name,
-- case matters only between names that differ in nothing else.
select cast(nspname as text), has_schema_privilege(oid, 'create')
from pg_namespace
{% if name is none %}
where nspname = current_schema()
{% else %}
where nspname = {{ name | literal }} or (
    lower(nspname) = lower({{ name | literal }})
    and (select count(*) from pg_namespace where lower(nspname) = lower({{ name | literal }})) = 1
)
{% endif %}
