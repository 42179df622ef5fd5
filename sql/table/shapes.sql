-- One row per column with a known value: its number of values and of known cells, and the span of
-- its values if all are integers. These decide whether it is cut, or is an identifier.
-- For notices, it also has a value that differs from another only in case, and one only in spacing,
-- and which of `codes` it has, with the range of its other numbers.
{% set is_code = 'number in (%s)' % codes | join(', ') %}
with lookalikes as (
    select
        attribute,
        min(label) as label,
        min(lower(word)) != max(lower(word)) as in_spacing
    from {{ distinct_values }}
    where number is null
    group by attribute, translate(lower(word), {{ ' \t\n\r\u00a0\u200b' | literal }}, '')
    having count(*) > 1
),

examples as (
    select
        attribute,
        min(label) filter (where not in_spacing) as case_example,
        min(label) filter (where in_spacing) as spacing_example
    from lookalikes
    group by attribute
),

sizes as (
    select
        attribute,
        count(*) as size,
        sum(weight) as known,
        case when bool_and(number = round(number)) then max(number) - min(number) + 1 end as integer_span,
        min(number) filter (where not {{ is_code }}) as least_other,
        max(number) filter (where not {{ is_code }}) as greatest_other
    from {{ distinct_values }}
    group by attribute
),

likely_codes as (
    select attribute, {{ sorted_list('number') }} as codes
    from {{ distinct_values }}
    where {{ is_code }}
    group by attribute
)

select sizes.attribute, size, known, integer_span, case_example, spacing_example, codes, least_other, greatest_other
from sizes
left join likely_codes on likely_codes.attribute = sizes.attribute
left join examples on examples.attribute = sizes.attribute
