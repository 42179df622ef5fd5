-- The agreements of Eq. 14, added up once per pattern and not once per row: the sum of C(a,u,b,v)
-- over the pattern's known cells, with a column for each v. A slot numbers a pattern and an attribute b.
with by_value as (
    select
        a, u, place
{% for v in range(1, width + 1) %}
        , sum(case when v = {{ v }} then together else 0 end) as s{{ v }}
{% endfor %}
    from {{ cooccurrences }} as counts
    inner join {{ places }} as places on places.attribute = b
    group by a, u, place
)

select
    patterns.pattern * {{ attributes }} + places.place as slot
{% for v in range(1, width + 1) %}
    , cast(coalesce(sum(s{{ v }}), 0) as double) as s{{ v }}
{% endfor %}
-- The last lookup may run out of groups. It then reads the blank pattern, which adds nothing.
from (select pattern from {{ pattern_counts }} union select {{ blank }}) as patterns
cross join {{ places }} as places
left join {{ digits }} as digits on digits.pattern = patterns.pattern
left join by_value on a = digits.attribute and u = digits.code and by_value.place = places.place
group by patterns.pattern * {{ attributes }} + places.place
order by slot
