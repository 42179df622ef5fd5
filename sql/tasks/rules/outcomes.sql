-- One row per way of matching: its rows, and how many the rules and the commonest decision get right.
select matched, count(*) as weight, count_if(decision = concept) as by_rules, count_if(decision = {{ commonest }}) as by_commonest
from {{ predictions }} as predictions
inner join {{ coded }} as coded on coded.row_id = predictions.row_id
group by matched
