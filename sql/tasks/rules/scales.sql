-- One row per column of numbers or times, from its values before any cutting.
-- `step` is 1 if all are integers, and a day in microseconds if all are dates. A value has a word
-- when its double is rounded, and is merged if a lower value has the same double.
{% set uncut = columns | selectattr('cuts', 'none') | map(attribute='index') | join(', ') or 'null' %}
{% set times = columns | selectattr('kind', '==', 'time') | map(attribute='index') | join(', ') or 'null' %}
with numbers as (
    select
        *,
        case when attribute in ({{ times }}) then 86400e6 else 1e0 end as step,
        -- Counting distinct doubles is slow, so a cut column counts only those that are rounded.
        case when word != '' or attribute in ({{ uncut }}) then number end as may_merge
    from {{ distinct_values }}
    where attribute in ({{ columns | map(attribute='index') | join(', ') }})
)

select
    attribute,
    count(*) as size,
    min(number) as lowest,
    max(number) as highest,
    case when bool_and(word = '' and number = floor(number / step) * step and abs(number / step) < 1e15) then min(step) end as step,
    bool_or(word != '') as is_rounded,
    (count(may_merge) - count(distinct may_merge)) / count(*) as merged_share
from numbers
group by attribute
