-- The spellings of several shards as one table.
select * exclude (weight), cast(sum(weight) as bigint) as weight from {{ spellings }} group by all
