-- One row per concept: its label, and its number of doubtful rows.
select label, count(*) filter (where doubtful) as doubtful
from {{ checked }} as checked
inner join {{ values }} as known on known.attribute = {{ decision.index }} and known.code = checked.decision
group by known.code, label
order by known.code
