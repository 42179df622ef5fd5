-- Each labelled profile's strongest conflict: its highest degree with a row of another decision.
select
    profile,
    max(x.weight) as weight,
    max(highest) as log_degree,
    -- `strongest` is a multiple of row_span, less the row's number.
    cast(({{ row_span }} - max(strongest) % {{ row_span }}) % {{ row_span }} as bigint) as conflict_row
from {{ tally }} as tally
inner join {{ profiles }} as x on profile = class_id
where tally.decision != x.decision and tally.decision > 0 and x.decision > 0
group by profile
