select x as class_id, log_degree as highest, log_degree as lowest from {{ selves }} as selves
