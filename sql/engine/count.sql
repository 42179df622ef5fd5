select count(*) from {{ rowset }} as counted
