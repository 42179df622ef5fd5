-- For each attribute, a class per value of its domain: the rows that have the value, with degree 1,
-- and the rows that lack the attribute, with degree 1 / the size of the domain.
with members as (
    select attribute, code, row_id, cast(1 as double) as degree from {{ cells }} as cells where code > 0

    union all

    select cells.attribute, cast(id + 1 as int), row_id, cast(1 as double) / domain_size
    from {{ cells }} as cells
    inner join {{ names }} as names on names.attribute = cells.attribute
    inner join range({{ largest }}) as codes(id) on id < domain_size
    where code = 0
)

select name, members.code, label, row_id, degree
from members
inner join {{ names }} as names on names.attribute = members.attribute
left join {{ values }} as known on known.attribute = members.attribute and known.code = members.code
order by members.attribute, members.code, row_id
