-- For each rule, a seeded choice of about `most` of its counter-examples, and as many of the
-- other examples that it matches.
{% from 'macros/scrambled.sql' import scrambled %}
{% from 'tasks/rules/seeds.sql' import MATCHES_SEED %}
with matches as (
    select rule, first_row as example, case when to_be_certain then in_lower else in_upper end as fits
    from {{ matches }} as matches
),

sizes as (
    select rule, fits, count(*) as size from matches group by rule, fits
),

chosen as (
    select matches.rule, example
    from matches
    inner join sizes on sizes.rule = matches.rule and sizes.fits = matches.fits
    where {{ scrambled('example', MATCHES_SEED) }} % size < {{ most }}
)

select rule, {{ columns | join(', ') }}
from {{ examples }} as examples
inner join chosen on example = first_row
order by rule, first_row
