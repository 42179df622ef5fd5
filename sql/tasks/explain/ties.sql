-- x and the rows that are tolerant with it, each with its decision and what it is to x.
with labelled as (
    select
        neighbours.row_id,
        shared,
        log_degree,
        label,
        coalesce(related, false) or neighbours.row_id = {{ row }} as in_class
    from {{ neighbours }} as neighbours
    left join {{ links }} as links on links.row_id = neighbours.row_id
    left join {{ decisions }} as decisions on decisions.row_id = neighbours.row_id
    where links.row_id is not null or neighbours.row_id = {{ row }}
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
