-- One row per column with a known value: its number of values and of known cells, and whether
-- all its values are integers. These decide whether it is cut, or is an identifier.
-- For notices, it also has a value that differs from another only in case, and one only in spacing,
-- and the range of its numbers, with and without `codes`.
{% from 'macros/parse.sql' import look_of %}
with lookalikes as (
    select
        attribute,
        min(label) as label,
        min(lower(word)) != max(lower(word)) as in_spacing
    from {{ spread.rowset }}
    where number is null
    group by attribute, {{ look_of('word') }}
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
        bool_and(number = round(number)) as are_integers,
        min(number) as lowest,
        max(number) as highest,
        min(other) as lowest_other,
        max(other) as highest_other
    from (select *, case when list_position([{{ codes | map('float') | map('literal') | join(', ') }}], number) is null then number end as other from {{ spread.rowset }}) as known
    group by attribute
)

select sizes.attribute, size, known, are_integers, case_example, spacing_example, lowest, highest, lowest_other, highest_other
from sizes
left join examples on examples.attribute = sizes.attribute
