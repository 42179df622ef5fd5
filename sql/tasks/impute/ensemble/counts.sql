-- One row per link, granule and value of its target: the number of rows that have both.
-- Each slot moves one feature's bits from its place in a pattern to its place in the granule.
with digits as (
    select
        link,
        weight
{% for slot in slots %}
        , (pattern >> from{{ slot }}) & mask{{ slot }} as digit{{ slot }}, to{{ slot }}
{% endfor %}
    from {{ patterns }} as patterns
    inner join {{ links }} as links on links.grouping_set = patterns.grouping_set
),

summed as (
    select
        link,
        {% for slot in slots %}(digit{{ slot }} << to{{ slot }}){{ ' | ' if not loop.last }}{% endfor %} as packed,
        cast(sum(weight) as bigint) as weight
    from digits
    where {% for slot in slots %}digit{{ slot }} > 0{{ ' and ' if not loop.last }}{% endfor %}

    group by 1, 2
)

select
    summed.link,
    packed >> code_bits as granule,
    cast(packed & mask{{ slots | last }} as int) as code,
    weight
from summed
inner join {{ links }} as links on links.link = summed.link
