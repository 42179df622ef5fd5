-- As cell_counts.sql, from pieces of the columns.
select
    attribute,
    bool_or(has_not_available),
    sum(known),
    sum(numbers),
    sum(times),
    sum(numerals),
    sum(capital_pairs),
    bool_or(may_exceed_a_double),
    bool_or(has_dates),
    bool_or(has_common_token),
    min(lowest_missing_code)
from {{ counts }} as counts
group by attribute
