-- Every value that a saved model can fill in: the codes of the uncut columns, and the numbers that
-- it keeps of the others. They are sorted, so that equal models are equal files.
select attribute, code, label, number, word from {{ values }} as known where word is not null

union all

select kept.attribute, kept.code, min(label), kept.number, cast(null as string)
from {{ numbers }} as kept
inner join {{ known }} as known
    on known.attribute = kept.attribute and known.number = kept.number
group by kept.attribute, kept.code, kept.number

order by attribute, code, number
