-- One row per number that some candidate holds, with its spelling.
select known.attribute, known.number, min(label) as label
from {{ distinct_values }} as known
inner join (select distinct attribute, number from {{ candidates }} as candidates where number is not null) as used
    on used.attribute = known.attribute and used.number = known.number
group by known.attribute, known.number
