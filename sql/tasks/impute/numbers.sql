-- One row per number that some candidate holds, with its spelling. A computed number, which the
-- column never had, is spelt with the column's `decimals`, decimal mark and unit, such as $ or %.
with observed as (
    select attribute, number, min(label) as label from {{ known }} as known group by attribute, number
)

{% if decimals %}
{% set unit = '[ \u00a0\u202f]?[$€£¥%]' %}
, units as (
    select
        attribute,
        regexp_extract(min(label), {{ '([$€£¥][ \u00a0]?)[-−]?[0-9.,]' | literal }}, 1) as leading_unit,
        regexp_extract(min(label), {{ ('[0-9](' ~ unit ~ ')') | literal }}, 1) as trailing_unit
    from {{ first_labels }} as labels
    group by attribute
)

select
    used.attribute,
    used.number,
    coalesce(label, case when used.number < 0 then '-' else '' end || coalesce(leading_unit, '') || case used.attribute
{% for attribute, places in decimals.items() %}
    {% set digits = 'cast(cast(abs(used.number) as decimal(38, %d)) as string)' % places %}
        when {{ attribute }} then {{ "replace(%s, '.', ',')" % digits if notations[attribute] == 'comma' else digits }}
{% endfor %}
    end || coalesce(trailing_unit, '')) as label
from {{ used }} as used
left join observed on observed.attribute = used.attribute and observed.number = used.number
left join units on units.attribute = used.attribute
{% else %}
select * from observed
{% endif %}
