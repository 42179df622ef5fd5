-- For each pattern and each attribute b of a batch: the sum of C(a,u,b,v) over the pattern's
-- known cells, with a column for each v.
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
-- The blank pattern knows nothing; it stands in a lane that has run out of groups.
from (select pattern from {{ pattern_counts }} union select {{ blank }}) as patterns
cross join {{ places }} as places
left join {{ digits }} as digits on digits.pattern = patterns.pattern
left join by_value on a = digits.attribute and u = digits.code and by_value.place = places.place
group by patterns.pattern * {{ attributes }} + places.place
order by slot
