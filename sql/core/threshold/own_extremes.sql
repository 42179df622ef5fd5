select x as granule, log_degree as highest, log_degree as lowest from {{ selves }} as selves
