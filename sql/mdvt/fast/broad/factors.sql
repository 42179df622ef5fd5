-- Eq. 16 and 17 for one attribute with too many values to list each cell's probabilities. A missing
-- cell against a known one needs p for that one value. Two missing cells need only products.sql,
-- if they are many. A few are added up value by value, which gives the same integers.
{% from 'macros/packed.sql' import code, with_profiles %}
with coded as (
    select pairs.*, {{ code(field, 'x.') }} as x_code, {{ code(field, 'y.') }} as y_code
    from {{ with_profiles(pairs, profiles) }}
),

wanted as (
    select distinct case when x_code = 0 then x else y end as profile, x_code + y_code as v
    from coded
    where (x_code = 0) != (y_code = 0)
),

one_missing as (
    select wanted.profile, wanted.v, cast(sum({{ huge('weight') }}) as double) / max(total) as factor
    from wanted
    inner join {{ cues }} as cues on cues.profile = wanted.profile
    inner join {{ weights }} as weights on weights.cue = cues.cue and weights.v = wanted.v
    group by wanted.profile, wanted.v
),

{% if products %}
both_missing as (
    select coded.x, coded.y, cast(sum(product) as double) / (max(s.total) * max(t.total)) as factor
    from coded
    inner join {{ cues }} as s on s.profile = coded.x
    inner join {{ cues }} as t on t.profile = coded.y
    inner join {{ products }} as products on low_cue = least(s.cue, t.cue) and high_cue = greatest(s.cue, t.cue)
    where x_code = 0 and y_code = 0
    group by coded.x, coded.y
)
{% else %}
by_value as (
    select profile, v, sum({{ huge('weight') }}) as weight, max(total) as total
    from {{ cues }} as cues
    inner join {{ weights }} as weights on weights.cue = cues.cue
    where profile in (select {{ unnest(array(['x', 'y'])) }} from coded where x_code = 0 and y_code = 0)
    group by profile, v
),

both_missing as (
    select coded.x, coded.y, cast(sum(s.weight * t.weight) as double) / (max(s.total) * max(t.total)) as factor
    from coded
    inner join by_value as s on s.profile = coded.x
    inner join by_value as t on t.profile = coded.y and t.v = s.v
    where x_code = 0 and y_code = 0
    group by coded.x, coded.y
)
{% endif %}

select x, y, log_degree from coded where x_code != 0 and y_code != 0

union all

select x, y, log_degree + ln(factor)
from coded
inner join one_missing on profile = case when x_code = 0 then x else y end and v = x_code + y_code
where (x_code = 0) != (y_code = 0)

union all

select coded.x, coded.y, log_degree + ln(factor)
from coded
inner join both_missing on both_missing.x = coded.x and both_missing.y = coded.y
