-- What type_needs.sql found in several shards, for each whole column.
select
    attribute,
    bool_and(are_read),
    max(largest),
    bool_and(are_whole),
    bool_and(fit_double),
    case when count(digits) = count(*) then max(digits) end,
    max(decimals),
    bool_or(have_clock),
    bool_or(any_zoned),
    bool_and(all_zoned),
    bool_and(fit_timestamp)
from {{ needs }} as needs
group by attribute
