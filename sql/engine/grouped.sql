-- Sends the rows that have equal keys to the same shard.
select *, hash({{ key | join(', ') }}) % {{ count }} as shard from {{ rowset }} as grouped
