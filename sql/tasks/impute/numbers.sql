-- One row per number that some candidate holds, with its spelling. A number that a formula gave,
-- and that the column never had, is spelt with the column's `decimals`.
with used as (
    select distinct attribute, number from {{ candidates }} as candidates where number is not null
),

observed as (
    select known.attribute, known.number, min(label) as label
    from {{ distinct_values }} as known
    inner join used on used.attribute = known.attribute and used.number = known.number
    group by known.attribute, known.number
)

{% if decimals %}
select
    used.attribute,
    used.number,
    coalesce(label, case used.attribute
{% for attribute, places in decimals.items() %}
        when {{ attribute }} then cast(cast(used.number as decimal(38, {{ places }})) as string)
{% endfor %}
    end) as label
from used
left join observed on observed.attribute = used.attribute and observed.number = used.number
{% else %}
select * from observed
{% endif %}
