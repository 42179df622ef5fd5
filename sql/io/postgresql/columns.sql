-- Each column of a table: its name, its declared type, its base type, and whether that is an enum.
select
    cast(a.attname as text),
    format_type(a.atttypid, a.atttypmod),
    format_type(base.oid, -1),
    base.typtype = 'e'
from pg_attribute as a
join pg_type as own on own.oid = a.atttypid
join pg_type as base on base.oid = coalesce(nullif(own.typbasetype, 0), own.oid)
where a.attrelid = cast({{ table | literal }} as regclass) and a.attnum > 0 and not a.attisdropped
order by a.attnum
