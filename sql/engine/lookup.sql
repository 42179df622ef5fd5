-- For Spark: a table of bounded size that is sent to every task, so that the other side of its
-- join is never shuffled.
select /*+ broadcast(sent) */ * from {{ rowset }} as sent
