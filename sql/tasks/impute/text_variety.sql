-- One row per column of text: its known cells, the values that occur once, and all values' words.
select
    attribute,
    cast(sum(weight) as bigint) as known,
    count(*) filter (where weight = 1) as once,
    cast(sum(1 + length(label) - length(replace(label, ' ', ''))) as bigint) as words
from {{ distinct_values }} as known
where attribute in ({{ attributes | join(', ') }})
group by attribute
