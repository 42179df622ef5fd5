-- One row per row: its fold. Each concept's rows are shuffled and given to the folds in turn.
-- A row with no decision is in no fold.
{% from 'macros/scrambled.sql' import scrambled %}
{% from 'tasks/rules/seeds.sql' import FOLDS_SEED %}
select
    row_id,
    decision,
    case
        when decision < 1 then -1
        else row_number() over (order by decision < 1, decision, {{ scrambled('row_id', seed + FOLDS_SEED) }}, row_id) % {{ folds }}
    end as fold
from {{ coded }} as coded
