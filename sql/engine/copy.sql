select * from {{ rowset }} as copied
