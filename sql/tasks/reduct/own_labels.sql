-- Each labelled profile's first row, with a label that no other has. No two of them then merge
-- when attributes are dropped.
select first_row as row_id, first_row as decision from {{ marked }} as marked
