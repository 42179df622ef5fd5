-- Eq. 14 and 15 under the user's names.
select row_id as "row", name as attribute, label as value, influence_weight, probability
from {{ probabilities }} as p
inner join {{ values }} as v on v.attribute = p.attribute and v.code = p.code
inner join {{ names }} as names on names.attribute = p.attribute
order by row_id, p.attribute, p.code
