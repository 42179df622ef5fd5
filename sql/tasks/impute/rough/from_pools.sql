-- The candidates of the missing cells that have no tolerant donor, in some columns: the values of
-- the row's decision class or, if that knows none, of the column.
{% set wanted = 'attribute in (%s)' % attributes | join(', ') %}
with pools as (
    select * from {{ pools }} as pools where {{ wanted }}
),

missing_cells as (
    select row_id, cells.attribute, coalesce(owner, 0) as owner
    from {{ cells }} as cells
    left join (select distinct owner, attribute from pools) as owners
        on owner = decision and owners.attribute = cells.attribute
    where code = 0 and not exists (
        select 1
        from (select row_id, attribute from {{ served }} as served where {{ wanted }}) as served
        where served.attribute = cells.attribute and served.row_id = cells.row_id
    )
)

select row_id, attribute, code, number, degree, {{ 'false' if leave_rough else 'is_best' }} as chosen, basis
from missing_cells
inner join pools using (owner, attribute)
