-- One row per hole and candidate value: the softmax of the scores. Masses are whole numbers,
-- so that their sums are exact.
{% macro mass(score) %}cast(floor(1e12 * exp(({{ score }}) / {{ scale }}e0)) as bigint){% endmacro %}
with tops as (
    select row_id, max(score) as top, max(score * {{ span }} - place) as best
    from {{ scores }}
    group by row_id
),

masses as (
    select scores.*, top, {{ mass('score - top') }} as mass, score * {{ span }} - place = best as is_best
    from {{ scores }} as scores
    inner join tops on tops.row_id = scores.row_id
),

totals as (
    select
        row_id,
        cast(sum(mass) as bigint) as listed,
{% if is_broad %}
        -- The values that no granule lists keep their priors.
        greatest(1e12 - sum({{ mass('prior') }}), 0) * exp(-max(top) / {{ scale }}e0) as unlisted
{% else %}
        0e0 as unlisted
{% endif %}
    from masses
    group by row_id
)

select masses.row_id, code, mass, listed, is_best, listed + unlisted as total
from masses
inner join totals on totals.row_id = masses.row_id
