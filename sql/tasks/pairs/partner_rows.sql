-- The related pairs of profiles, with y as each of its rows. If there are shards, each goes to x's.
select x, row_id as y, log_degree{{ ', x_shard as shard' if is_shard }}
from {{ pairs }} as pairs
inner join {{ members }} as members on members.profile = pairs.y
