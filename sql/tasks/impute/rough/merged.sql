-- The votes of many chunks and rounds as one, with the last round in which each changed.
-- A value with no votes left is kept until unanimous.sql has seen the change.
select profile, attribute, code, max(round) as round, cast(sum(weight) as bigint) as weight
from {{ votes }} as votes
group by profile, attribute, code
having sum(weight) > 0 or max(round) >= {{ since }}
order by round
