-- The verdict on each input row, in input order. Its words are filled in after the sort, which then
-- has less to move.
{% set spelled = {
    'region': "case when decision = 0 then 'unlabelled' when is_positive then 'positive' else 'boundary' end",
    'possible_decisions': 'coalesce(possible_decisions, case when decision > 0 then [label] else [] end)',
    'evidence': "case when decision = 0 then null when is_alone then 'alone' when is_positive then 'confirmed' else 'conflict' end",
} %}
select
    row_id{{ ', s%d' % id.index if id }}
{% for column in columns %}
    , {{ spelled.get(column, column) }} as {{ column }}
{% endfor %}
from (
    select members.*{{ ', source.* exclude (row_id)' if source }}
    from {{ members }} as members
{% if source %}
    inner join {{ source }} as source on source.row_id = members.row_id
    where source.row_id between {{ rows.start }} and {{ rows.stop - 1 }}
{% endif %}
    order by members.row_id
) as in_order
