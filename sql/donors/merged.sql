-- The votes of many chunks and rounds as one, with the last round in which each changed.
select
    profile,
    attribute,
    code,
    max(round) as round,
    cast(sum(upper_rows) as bigint) as upper_rows,
    cast(sum(lower_rows) as bigint) as lower_rows
from {{ votes }} as votes
group by profile, attribute, code
