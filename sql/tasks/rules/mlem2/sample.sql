-- A seeded sample of a share of the rows: one row per example drawn, with its number of copies.
-- The hash, scaled to below 1, rounds that number up or down at random.
{% from 'macros/scrambled.sql' import scrambled %}
{% from 'tasks/rules/seeds.sql' import SAMPLE_SEED %}
select copies, {{ columns | join(', ') }}
from (
    select *, greatest({{ least }}, floor(weight * {{ share | literal }} + {{ scrambled('first_row', SAMPLE_SEED) }} / {{ 2 ** 31 }}e0)) as copies
    from {{ examples }}
) as examples
where copies > 0
order by first_row
