-- One row per prior and rounded margin: its wrong predictions and its right ones.
select prior, round(margin, 1) as rounded, count_if(decision != concept) as misses, count_if(decision = concept) as hits
from {{ predictions }} as predictions
inner join {{ coded }} as coded on coded.row_id = predictions.row_id
group by prior, rounded
order by prior, rounded
