-- Sends each line to the shard whose range has its number. With `hashed`, a line that has no number
-- goes to one of so many shards by its digest.
select
    lines.*,
    {% if hashed %}case when lines.number is null then cast(digest % {{ hashed }} as bigint) else coalesce(part, 0) end{% else %}coalesce(part, 0){% endif %} as shard
from {{ lines }} as lines
asof left join {{ starts }} as starts on starts.attribute = lines.attribute and lines.number >= starts.number
