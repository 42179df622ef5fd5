-- x paired with each of some rows.
select {{ row }} as x, row_id as y from {{ rows }} as others
