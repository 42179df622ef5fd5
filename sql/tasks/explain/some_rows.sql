-- The rows with these numbers.
select * from {{ rowset }} as some_rows where row_id in ({{ rows | join(', ') }})
