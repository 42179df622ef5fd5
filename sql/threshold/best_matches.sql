select y, max(log_degree) from {{ degrees }} as degrees group by y
