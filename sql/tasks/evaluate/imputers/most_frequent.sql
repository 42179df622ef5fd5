-- The baseline's candidate for each hidden cell: the most frequent code that is left in its column.
-- If the column is continuous, the number is its median.
{% from 'macros/cells.sql' import unpivot %}
{% set codes = {} %}
{% for column in attributes %}{% set _ = codes.update({column.index: 'greatest(c%d, 0)' % column.index}) %}{% endfor %}
with shares as (
    select attribute, code, count(*) as weight
    from {{ unpivot(coded, ['row_id'], codes) }} as cells
    where code > 0
    group by attribute, code
),

commonest as (
    select attribute, code, weight / cast(sum(weight) over (partition by attribute) as double) as degree
    from shares
    qualify row_number() over (partition by attribute order by weight desc, code) = 1
),

middle as (
    select attribute, min(number) as number
    from (
        select
            attribute,
            number,
            sum(weight) over (partition by attribute order by number) as reached,
            sum(weight) over (partition by attribute) as total
        from {{ distinct_values }}
        where attribute in ({{ attributes | rejectattr('cuts', 'none') | map(attribute='index') | join(', ') or 'null' }})
    ) as ranked
    where 2 * reached >= total
    group by attribute
)

select row_id, truth.attribute, commonest.code, middle.number, degree, true as chosen, 'model' as basis
from {{ truth }} as truth
inner join commonest on commonest.attribute = truth.attribute
left join middle on middle.attribute = truth.attribute
