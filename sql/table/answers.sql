-- As values_among.sql. Each value is sent to the shards that asked for it.
select attribute, number, label, asker as shard
from {{ spread.rowset }} as known
inner join {{ asked }} as asked using (attribute, number)
