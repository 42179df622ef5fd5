-- One row per input row, with the key that its draws follow from. Twins must get different draws,
-- so the key also counts the twins before it.
{% from 'macros/shards.sql' import shard_of %}
select row_id, hash(content, row_number() over (partition by content order by row_id)) as key
{% if not shards.is_whole %}
    , {{ shard_of('row_id', shards, rows) }} as shard
{% endif %}
from {{ contents }} as contents
order by row_id
