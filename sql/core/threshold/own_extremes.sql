-- As extremes.sql, for each profile's pair with itself.
select x as class_id, log_degree as highest, log_degree as lowest from {{ selves }} as selves
