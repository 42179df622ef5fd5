select row_id as first_row from {{ members }} as members
