-- The start of Eq. 15 for a batch of attributes: k(b,v), with a column for each value v.
-- One row per attribute, with its `place` in the batch and where it lies in a packed profile.
select
    place, word, mask, size
{% for v in range(1, width + 1) %}
    , cast(sum(case when code = {{ v }} then k else 0 end) as double) as k{{ v }}
{% endfor %}
from {{ places }} as places
inner join {{ frequencies }} as frequencies on frequencies.attribute = places.attribute
group by place, word, mask, size
