-- Each missing cell's factor in P(x,x), by Eq. 16.
select row_id, sum(probability * probability) as factor
from {{ probabilities }} as probabilities
group by row_id, attribute
