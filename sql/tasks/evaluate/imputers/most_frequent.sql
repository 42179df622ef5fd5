-- The baseline's candidate for each hidden cell of one column: the most frequent code that is
-- left. If the column is continuous, the number is its median.
with shares as (
    select c{{ column.index }} as code, count(*) as weight
    from {{ coded }} as coded
    where c{{ column.index }} > 0
    group by 1
),

commonest as (
    select code, weight / {{ known }}e0 as degree from shares order by weight desc, code limit 1
),

middle as (
    select min(number) as number
    from (
        select number, sum(weight) over (order by number) as reached, sum(weight) over () as total
        from {{ distinct_values }}
        where attribute = {{ column.index }} and {{ (column.cuts is not none) | literal }}
    ) as ranked
    where 2 * reached >= total
)

select row_id, attribute, commonest.code, middle.number, degree, true as chosen, 'model' as basis
from {{ truth }} as truth
cross join commonest
cross join middle
where attribute = {{ column.index }}
