select * from {{ relation }} as copied
