-- x, and the tolerant rows that share a known value with it.
select * from {{ tolerant_rows }} as tolerant_rows where shared > 0 or row_id = {{ row }}
