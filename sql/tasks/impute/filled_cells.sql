-- One row per filled cell.
select row_id, attribute from {{ cells }} as cells where chosen
