-- The candidates of a column's cells that have no tolerant donor: the values of the row's decision
-- class or, if that knows none, of the column.
with pools as (
    select * from {{ pools }} as pools where attribute = {{ attribute }}
),

missing_cells as (
    select row_id, case when decision in (select owner from pools) then decision else 0 end as owner
    from {{ coded }} as coded
    where c{{ attribute }} = 0 and not exists (
        select 1 from {{ served }} as served where attribute = {{ attribute }} and served.row_id = coded.row_id
    )
)

select row_id, attribute, code, number, degree, {{ 'false' if leave_rough else 'is_best' }} as chosen, basis
from missing_cells
inner join pools on pools.owner = missing_cells.owner
