-- How many of a grid's rows are empty, and the number of the last that is not.
select count(*) filter (is_empty), coalesce(max(number) filter (not is_empty), -1) from {{ rows }}
