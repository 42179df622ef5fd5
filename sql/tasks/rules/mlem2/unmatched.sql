-- The rows that meet no rule in full.
select * from {{ rows }} as new_rows
where not exists (select 1 from {{ votes }} as votes where votes.row_id = new_rows.row_id)
