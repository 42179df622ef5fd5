-- As extremes.sql, from a tally, which leaves out a row's degree with itself.
select class_id, highest, lowest from {{ tally }} as tally
union all
select x, log_degree, log_degree from {{ selves }} as selves
