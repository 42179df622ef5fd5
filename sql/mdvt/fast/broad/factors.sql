{{ joins_as_written() }}
-- Eq. 16 and 17 for one attribute with too many values to list each cell's probabilities. A missing
-- cell against a known one needs p for that one value. Where the same ones are wanted `often`, each
-- is worked out once. Two missing cells need only products.sql, if they are many. A few are added
-- up value by value, which gives the same integers.
{% from 'macros/packed.sql' import code, with_profiles %}
{% set key = 'profile, wanted.v' if often else 'x, y, log_degree' %}
with coded as materialized (
    select pairs.*, cast({{ code(field, 'x.') }} as int) as x_code, cast({{ code(field, 'y.') }} as int) as y_code
    from {{ with_profiles(pairs, profiles) }}
),

one_known as not materialized (
    select x, y, log_degree, case when x_code = 0 then x else y end as profile, x_code + y_code as v
    from coded
    where (x_code = 0) != (y_code = 0)
),

one_missing as (
    select {{ key }}, cast(sum(weight) as double) / max(total) as factor
    from {{ '(select distinct profile, v from one_known)' if often else 'one_known' }} as wanted
    inner join {{ cues }} as cues using (profile)
    inner join {{ weights }} as weights on weights.cue = cues.cue and weights.v = wanted.v
    group by {{ key }}
),

none_known as not materialized (
    select x, y, log_degree from coded where x_code = 0 and y_code = 0
),

{% if products %}
both_missing as (
    select x, y, log_degree, cast(sum(product) as double) / (max(s.total) * max(t.total)) as factor
    from none_known
    inner join {{ cues }} as s on s.profile = x
    inner join {{ cues }} as t on t.profile = y
    inner join {{ products }} as products on low_cue = least(s.cue, t.cue) and high_cue = greatest(s.cue, t.cue)
    group by x, y, log_degree
)
{% else %}
by_value as (
    select profile, v, sum(weight) as weight, max(total) as total
    from {{ weights }} as weights
    inner join (select * from {{ cues }} where profile in (select unnest([x, y]) from none_known)) as cues using (cue)
    group by profile, v
),

both_missing as (
    select x, y, log_degree, cast(sum(s.weight * t.weight) as double) / (max(s.total) * max(t.total)) as factor
    from none_known
    inner join by_value as s on s.profile = x
    inner join by_value as t on t.profile = y and t.v = s.v
    group by x, y, log_degree
)
{% endif %}

select x, y, log_degree from coded where x_code != 0 and y_code != 0

union all

select x, y, log_degree + ln(factor) from {{ 'one_known inner join one_missing using (profile, v)' if often else 'one_missing' }}

union all

select x, y, log_degree + ln(factor) from both_missing
