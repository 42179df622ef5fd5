-- One row per column with a filled cell: how many, and their degrees in billionths, summed exactly.
select attribute, count(*) as filled, sum(cast(round(degree * 1e9) as bigint)) as degrees
from {{ candidates }} as candidates
where chosen and degree >= {{ least | literal }}
group by attribute
