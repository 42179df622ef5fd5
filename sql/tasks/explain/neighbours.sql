-- x and the rows that are tolerant with it, each with its decision and what it is to x.
-- Under a graded relation, the other rows of degree 0 are left out.
with labelled as (
    select
        tolerant.row_id,
        shared,
        {{ 'log_degree' if degrees else 'cast(null as double) as log_degree' }},
        label,
        members.row_id is not null as in_class
    from {{ tolerant_rows }} as tolerant
    left join {{ members }} as members on members.row_id = tolerant.row_id
    left join {{ decisions }} as decisions on decisions.row_id = tolerant.row_id
{% if degrees %}
    left join {{ degrees }} as degrees on degrees.y = tolerant.row_id
    where degrees.y is not null or tolerant.row_id = {{ row }}
{% endif %}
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
