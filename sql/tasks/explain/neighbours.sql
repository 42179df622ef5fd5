-- x and the rows that are tolerant with it, each with its decision and what it is to x.
with labelled as (
    select
        tolerant_rows.row_id,
        shared,
        log_degree,
        label,
        coalesce(related, false) or tolerant_rows.row_id = {{ row }} as in_class
    from {{ tolerant_rows }} as tolerant_rows
    left join {{ in_relation }} as in_relation on in_relation.row_id = tolerant_rows.row_id
    left join {{ decisions }} as decisions on decisions.row_id = tolerant_rows.row_id
    where in_relation.row_id is not null or tolerant_rows.row_id = {{ row }}
)

select
    y.*,
    case
        when y.row_id = {{ row }} then 'self'
        when y.label != x.label then case when y.in_class then 'conflict' else 'near miss' end
        when y.in_class then 'in class'
        else 'outside'
    end as role
from labelled as y
inner join labelled as x on x.row_id = {{ row }}
