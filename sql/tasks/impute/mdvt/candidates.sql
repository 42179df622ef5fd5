{{ joins_as_written() }}
-- p(x,b,v) for one attribute's missing cells in a range of rows. The highest is chosen, by
-- comparing integers, so that a tie is a tie. `score * span + place` orders the values by
-- score and then by place, in one number.
{% set patterns = ['-1'] %}
{% for group, first in groups %}
    {% set terms = [first] %}
    {% for digit in group %}{{ terms.append('cast(c%d as int) * %d' % (digit.field.attribute, digit.stride)) or '' }}{% endfor %}
    {{ patterns.append(terms | join(' + ')) or '' }}
{% endfor %}
with row_patterns as (
    select row_id, {{ unnest(array(patterns)) }} as pattern
    from {{ coded }} as coded
    where c{{ attribute }} = 0
),

scores as (
    select row_id, place, {{ huge('sum(weight)') }} as score
    from row_patterns
    inner join {{ weights }} as weights on weights.pattern = row_patterns.pattern
    group by row_id, place
),

cells as (
    select row_id, max(score) as total, max(case when place > 0 then score * {{ span }} + place end) as best
    from scores
    group by row_id
),

candidates as (
{% if audit %}
    select scores.row_id, place, score, total, score * {{ span }} + place = best as chosen
    from scores
    inner join cells on cells.row_id = scores.row_id
{% else %}
    select row_id, cast(best % {{ span }} as int) as place, {{ div('best', span) }} as score, total, true as chosen
    from cells
{% endif %}
)

select
    candidates.row_id,
    {{ attribute }} as attribute,
    choices.code,
    {{ 'coalesce(in_class.number, overall.number)' if pools else 'cast(null as double)' }} as number,
    cast(score as double) / cast(total as double) as degree,
    chosen,
    'model' as basis
from candidates
inner join {{ choices }} as choices on choices.place = candidates.place
{% if pools %}
inner join (
    select row_id, decision from {{ coded }} as coded
    where c{{ attribute }} = 0
) as missing_cells on missing_cells.row_id = candidates.row_id
inner join (select * from {{ pools }} as pools where owner = 0) as overall on overall.code = choices.code
left join {{ pools }} as in_class on in_class.owner = decision and in_class.code = choices.code
{% endif %}
order by candidates.row_id
