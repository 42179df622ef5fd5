-- The coded table, with each concept's rows shuffled and given to the folds in turn.
-- A row with no decision is in no fold.
{% from 'macros/scrambled.sql' import scrambled %}
{% from 'tasks/rules/seeds.sql' import FOLDS_SEED %}
with turns as (
    select row_id, row_number() over (order by decision, {{ scrambled('row_id', seed + FOLDS_SEED) }}, row_id) as turn
    from {{ coded }} as coded
    where decision > 0
)

select coded.*, coalesce(turn % {{ folds }}, -1) as fold
from {{ coded }} as coded
left join turns on turns.row_id = coded.row_id
