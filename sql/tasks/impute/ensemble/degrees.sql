-- One row per hole and candidate value: the softmax of the scores, as `mass` over `total`.
-- Masses are whole numbers, with 1e12 for the top score, so that their sums are exact.
-- A broad target lists only some values. Its top score is that of code 0, which stands for p = 1.
-- Among equal scores, the best is the value with the first `place` by frequency.
with tops as (
    select
        row_id,
        max(score) as top,
        max(score * {{ span }} - place) filter (where code > 0) as best
    from {{ scores }}
    group by row_id
),

masses as (
    select
        scores.row_id,
        code,
        cast(floor(1e12 * exp((score - top) / {{ scale }}e0)) as bigint) as mass,
        score * {{ span }} - place = best as is_best
    from {{ scores }} as scores
    inner join tops on tops.row_id = scores.row_id
    where code > 0
),

totals as (
    select row_id, cast(sum(mass) as bigint) as listed from masses group by row_id
)

select masses.*, listed, cast({{ '1e12' if is_broad else 'listed' }} as double) as total
from masses
inner join totals on totals.row_id = masses.row_id
