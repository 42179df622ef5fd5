-- The votes that change one kind of round's count.
select profile, attribute, code, {{ round }} as round, {{ basis }}_rows as weight
from {{ votes }} as votes
where {{ basis }}_rows != 0
