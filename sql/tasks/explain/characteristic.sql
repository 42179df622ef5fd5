-- One row per tolerant y: whether, for every attribute, it is in a block of one of x's values.
-- Kind -1 is a do-not-care cell, and -2 an attribute-concept value.
with concept_values as (
    select distinct decision, attribute, code
    from {{ all_cells }} as cells
    where code > 0 and decision > 0
),

blocks as (
    select row_id, attribute, code from {{ cells }} as cells where code > 0
    union all
    select row_id, cells.attribute, known.code
    from {{ cells }} as cells
    inner join concept_values as known on known.attribute = cells.attribute and known.decision = cells.decision
    where kind = -2
),

wanted as (select attribute, code from blocks where row_id = {{ row }}),

met as (
    select distinct row_id, blocks.attribute
    from blocks
    inner join wanted on wanted.attribute = blocks.attribute and wanted.code = blocks.code
)

select
    y.row_id,
    cast(null as double) as log_degree,
    bool_and(asked.attribute is null or kind = -1 or met.row_id is not null) as related
from {{ cells }} as y
left join (select distinct attribute from wanted) as asked on asked.attribute = y.attribute
left join met on met.row_id = y.row_id and met.attribute = y.attribute
group by y.row_id
