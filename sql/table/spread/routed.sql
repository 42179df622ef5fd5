-- Sends each value to the shard whose range has its number.
select pieces.*, coalesce(part, 0) as shard
from {{ pieces }} as pieces
asof left join {{ starts }} as starts on starts.attribute = pieces.attribute and pieces.number >= starts.number
