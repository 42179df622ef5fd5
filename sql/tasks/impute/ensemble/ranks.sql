-- Each row's rank in a seeded order of the contents, which the order of the rows cannot change.
-- Each shard gets one range of the ranks.
select
    row_id,
    hash(content, {{ seed }}) as rank
    {{ ', (rank >> 32) * %d >> 32 as shard' % shards.count if not shards.is_whole }}
from {{ contents }} as contents
{% if knowing is not none %}
where row_id in (select row_id from {{ codes }} as codes where v{{ knowing }} > 0)
{% endif %}
