-- The number of rows whose class holds no other row.
select coalesce(sum(x.weight), 0)
from {{ granules }} as x
inner join (select granule from {{ tally }} as tally group by granule having sum(weight) = 1) as alone
    on alone.granule = x.granule
