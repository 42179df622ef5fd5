{{ joins_as_written() }}
-- p(x,b,v) for one attribute's missing cells: of every value in `scores`, or else of the best.
with candidates as (
{% if scores %}
    select scores.row_id, place, score, total, score * {{ span }} + place = best as chosen
    from {{ scores }} as scores
    inner join {{ best }} as cells on cells.row_id = scores.row_id
{% else %}
    select row_id, cast(best % {{ span }} as int) as place, best // {{ span }} as score, total, true as chosen
    from {{ best }} as cells
{% endif %}
)

select row_id, {{ attribute }} as attribute, code, cast(score as double) / cast(total as double) as degree, chosen
from candidates
inner join {{ choices }} as choices on choices.place = candidates.place
