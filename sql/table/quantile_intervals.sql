-- The highest value of each interval, for intervals of about equal weight. A value goes where the
-- middle of its run of ties falls, so that a column of mostly zeros is still cut.
-- With `totals`, the values are one range of each column's, and the earlier parts have the lower.
with placed as (
    select
        attribute,
        number,
{% if totals %}
        2 * (earlier + sum(weight) over (partition by attribute order by number)) - weight as twice_rank,
        known
    from {{ distinct_values }}
    inner join (
        select attribute, sum(case when part < {{ part }} then weight else 0 end) as earlier, sum(weight) as known
        from {{ totals }}
        group by attribute
    ) as totals using (attribute)
{% else %}
        2 * sum(weight) over (partition by attribute order by number) - weight as twice_rank,
        sum(weight) over (partition by attribute) as known
    from {{ distinct_values }}
{% endif %}
    where attribute in ({{ attributes | join(', ') }})
)

select attribute, cast(twice_rank * {{ bins }} // (2 * known) as int) as bin, max(number) as number
from placed
group by attribute, bin
