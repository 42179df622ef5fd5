-- For each attribute of a batch: where it lies in a profile, and k(b,v) for each value.
select
    place, word, mask, size
{% for v in range(1, width + 1) %}
    , cast(sum(case when code = {{ v }} then k else 0 end) as double) as k{{ v }}
{% endfor %}
from {{ places }} as places
inner join {{ frequencies }} as frequencies on frequencies.attribute = places.attribute
group by place, word, mask, size
