select * from {{ rowset }} as numbered where row_id between {{ rows.start }} and {{ rows.stop - 1 }} order by row_id
