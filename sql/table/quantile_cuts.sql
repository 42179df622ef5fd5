-- The highest value of each interval but the last. An interval may come in pieces.
select distinct attribute, max(number) as cut
from {{ intervals }} as intervals
group by attribute, bin
qualify cut < max(cut) over (partition by attribute)
order by attribute, cut
