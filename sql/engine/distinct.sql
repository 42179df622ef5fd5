select distinct * from {{ rowset }} as repeated
