-- C(a,u,b,v): the number of rows with a = u and b = v, for each attribute b with missing cells.
with within_groups as (
    select a.attribute as a, a.code as u, b.attribute as b, b.code as v, cast(sum(a.weight) as bigint) as together
    from {{ digits }} as a
    inner join {{ digits }} as b on b.pattern = a.pattern and b.attribute != a.attribute
    group by a.attribute, a.code, b.attribute, b.code
)

select * from (
    select * from within_groups
{% if across_groups %}
    union all select a, u, b, v, together from {{ across_groups }}
    union all select b, v, a, u, together from {{ across_groups }}
{% endif %}
) as counts
where b in ({{ incomplete | join(', ') }})
