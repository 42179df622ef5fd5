-- One row per (column, value, decision) in a seeded share of the rows that have a decision.
-- The hash is below 2^31, and adding 0 makes -0 equal to 0.
{% from 'macros/parse.sql' import magnitude %}
{% from 'macros/scrambled.sql' import scrambled %}
{% from 'tasks/rules/seeds.sql' import CUTS_SEED %}
{% set cells = [] %}
{% for column in columns %}
{% set _ = cells.append('when %d then case when c%d > 0 then %s + 0 end' % (column.index, column.index, magnitude(column))) %}
{% endfor %}
with drawn as (
    select source.*, {% for column in columns %}c{{ column.index }}, {% endfor %}decision
    from {{ source }} as source
    inner join {{ coded }} as coded on coded.row_id = source.row_id
    where decision > 0 and {{ scrambled('coded.row_id', CUTS_SEED) }} < {{ (share * 2 ** 31) | int }}
),

cells as (
    select attribute, case attribute {{ cells | join('\n') }} end as number, decision
    from (select *, unnest([{{ columns | map(attribute='index') | join(', ') }}]) as attribute from drawn) as drawn
)

select attribute, number as least_number, number, decision, count(*) as weight
from cells
where number is not null
group by attribute, number, decision
