select * from {{ rowset }} as whole where row_id between {{ rows.start }} and {{ rows.stop - 1 }}
