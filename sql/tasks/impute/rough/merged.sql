-- The votes of many chunks and rounds as one, with the last round in which each changed.
-- A value that has lost all its votes goes once a round has seen that.
select profile, attribute, code, max(round) as round, cast(sum(weight) as bigint) as weight
from {{ votes }} as votes
group by profile, attribute, code
having sum(weight) > 0 or max(round) >= {{ since }}
order by round
