-- One row per column of a batch with values that the saved table lacks: how many, and the first.
select known.attribute, count(*) as unseen_values, min(label) as example
from {{ values }} as known
inner join {{ positions }} as positions on positions.attribute = known.attribute and unseen = code
group by known.attribute
order by known.attribute
