-- The types of a query's columns, as columns.sql gives them. The join gives one row of nulls.
with types as (
    select array[{% for cell in cells %}pg_typeof({{ cell }}){{ ', ' if not loop.last }}{% endfor %}] as oids
    from (select) as one
    left join (select * from {{ rows }} limit 0) as nothing on true
)

select format_type(own.oid, -1), format_type(base.oid, -1), base.typtype = 'e'
from types
cross join unnest(types.oids) with ordinality as listed(oid, place)
join pg_type as own on own.oid = listed.oid
join pg_type as base on base.oid = coalesce(nullif(own.typbasetype, 0), own.oid)
order by listed.place
