-- One row per candidate, with its value as the table spells it. A candidate
-- below the least confidence is not chosen.
with candidates as not materialized (
    select * from {{ candidates }} as candidates {{ 'where chosen' if only_chosen }}
),

spelt as (
    select candidates.*, label, known.number as known_number
    from candidates
    inner join {{ values }} as known
        on known.attribute = candidates.attribute and known.code = candidates.code
    where candidates.number is null

    union all

    select candidates.*, label, numbers.number
    from candidates
    inner join {{ numbers }} as numbers
        on numbers.attribute = candidates.attribute and numbers.number = candidates.number
)

select row_id, attribute, code, label, known_number as number, degree, chosen and degree >= {{ least | literal }} as chosen, basis
from spelt
