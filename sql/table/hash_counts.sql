-- One row about hashed cells: how many there are, how many differ, and how many are of each sort.
select count(*), count(distinct digest), count(*) filter (where is_text), count(*) filter (where is_doubtful)
from {{ cells }} as cells
