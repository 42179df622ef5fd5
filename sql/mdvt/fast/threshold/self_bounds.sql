{{ joins_as_written() }}
-- Each profile's extremes with others, and how far they can lie once P(x,x) is taken in. That is at
-- most N(x,x), and at least N(x,x) times a floor for each missing cell (floors.sql).
{% from 'macros/packed.sql' import shared %}
with known as (
    select
        profile,
        {{ shared(words, 'x', 'x') }} as known,
        cast(0 as double)
{% for field, floor in floors.items() %}
        + cast((m{{ field.word }} & {{ field.mask }}) = 0 as double) * {{ floor | literal }}
{% endfor %}
        as floors
    from {{ profiles }} as x
)

select
    profile as class_id,
    highest,
    lowest,
    greatest(highest, ln(cast(known as double) / {{ attributes }}) + floors) as least_highest,
    least(lowest, ln(cast(known as double) / {{ attributes }})) as most_lowest
from known
left join (
    select class_id, max(highest) as highest, min(lowest) as lowest from {{ extremes }} group by class_id
) as extremes on class_id = profile
where known > 0
