-- The cells in each bin of some coded columns. Bin 0 has the missing cells, and bin 1 the unseen.
-- Then come the rarer labels, which are dealt into groups, and a bin for each common label.
{% from 'macros/cells.sql' import unpivot %}
{% set codes = {} %}
{% for index in sizes %}{% set _ = codes.update({index: 'greatest(c%d, 0)' % index}) %}{% endfor %}
with counted as (
    select attribute, code, count(*) as weight
    from {{ unpivot(coded, ['row_id'], codes) }} as cells
    group by attribute, code
),

binned as (
    select
        counted.attribute,
        case
            when counted.code = 0 then 0
            when counted.code > case counted.attribute
                {% for index, size in sizes.items() %} when {{ index }} then {{ size }}{% endfor %} end then 1
            else 2 + coalesce({{ groups }} + place, counted.code % {{ groups }})
        end as bin,
        weight
    from counted
    left join {{ common }} as common on common.attribute = counted.attribute and common.code = counted.code
)

select attribute, bin, cast(sum(weight) as bigint) as weight from binned group by attribute, bin
