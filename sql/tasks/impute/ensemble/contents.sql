-- One row per input row, with a hash of its cells.
select row_id, hash(*columns(* exclude (row_id))) as content from {{ cells }} as cells
