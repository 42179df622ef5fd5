-- For Spark: the rows dealt out evenly, whatever their keys, so that a heavy key is split.
select /*+ repartition({{ partitions }}) */ * from {{ rowset }} as dealt
