-- Stefanowski and Tsoukias's degrees, for each class and each concept X that it touches:
-- lower = the product of 1 - R(x,y) over y outside X; upper = 1 - that product over y in X.
select
    class_id,
    decision as concept,
    round(exp(cast(sum(log_apart) over (partition by class_id) - log_apart as double) / {{ scale }}), 12) as lower_degree,
    round(1 - exp(cast(log_apart as double) / {{ scale }}), 12) as upper_degree
from {{ tally }} as tally
where decision > 0
