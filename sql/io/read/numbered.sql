-- For Spark: a source's rows, numbered from 1 by their part and their place in it.
{% from 'macros/shards.sql' import shard_of %}
select
    first_row + place as row_id,
    {{ cells | join(', ') }}
{% if not shards.is_whole %}
    , {{ shard_of('first_row + place', shards, total) }} as shard
{% endif %}
from {{ rows }} as placed
inner join {{ starts }} as starts on starts.part = placed.part
