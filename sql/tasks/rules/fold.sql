-- A coded table with the decisions that folds.sql kept: all of them, all but one fold's for
-- `training`, or only that fold's rows for `held_out`.
select
    coded.row_id,
{% for column in attributes %}
    c{{ column.index }},
{% endfor %}
    {{ 'case when fold = %d then 0 else folds.decision end' % fold if part == 'training' else 'folds.decision' }} as decision
from {{ coded }} as coded
inner join {{ folds }} as folds on folds.row_id = coded.row_id
{{ 'where fold = %d' % fold if part == 'held_out' }}
