-- The candidates of a continuous column, one per interval of the table, each made of finer slices.
-- The observed number at the median of the whole distribution is chosen. Every other interval is
-- represented by the middle number of its most probable slice.
with cumulative as (
    select *, listed - 2 * (sum(mass) over (partition by row_id order by code) - mass) as to_median
    from {{ degrees }} as degrees
),

flagged as (
    select *, to_median >= 0 and to_median < 2 * mass as is_median from cumulative
),

intervals as (
    select
        row_id,
        interval_code,
        max_by(number, (case when is_median then listed + 1 else mass end) * {{ span }} + flagged.code) as number,
        sum(mass) / max(total) as degree,
        bool_or(is_median) as chosen
    from flagged
    inner join (select * from {{ numbers }} where target = {{ target }}) as numbers
        on numbers.code = flagged.code
        and step = case when is_median then {{ div('to_median * ' ~ steps, '(2 * mass)') }} else {{ steps // 2 }} end
    group by row_id, interval_code
)

select row_id, {{ attribute }} as attribute, interval_code as code, number, degree, chosen, 'model' as basis
from intervals
{{ 'where chosen' if not audit }}
