select * from {{ relation }} as whole where row_id between {{ rows.start }} and {{ rows.stop - 1 }}
