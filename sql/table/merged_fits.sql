-- What notation_fits.sql found in several shards, for each whole column.
select
    attribute,
    sum(spellings),
    sum(point),
    sum(comma),
    sum(day_first),
    sum(month_first),
    sum(clock),
    coalesce(min(first_unit) != max(last_unit), false) as has_several_units,
    min(two_ways),
    min(unread),
    min(unplain)
from {{ fits }} as fits
group by attribute
order by attribute
