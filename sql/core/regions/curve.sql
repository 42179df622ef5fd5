-- The quality and its evidence at every threshold. Each line holds from just above the line before
-- it up to its own threshold.
select
    least(exp(max(log_degree)), 1) as threshold,
    max(log_degree) as log_threshold,
    positive,
    cast(positive as double) / {{ labelled }} as quality,
    positive - alone as confirmed,
    alone
from {{ counts }} as counts
group by positive, alone
order by positive, alone
