-- Every value that a saved model can fill in: the codes of the uncut columns, and the numbers
-- that stand for the slices of the others.
select attribute, code, label, number, word from {{ values }} as known where word is not null

union all

select distinct attribute, interval_code, label, number, cast(null as string)
from {{ numbers }} as numbers
inner join {{ positions }} as positions on positions.target = numbers.target
