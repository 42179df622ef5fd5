-- The highest value of each interval but the last, for intervals of about equal weight.
-- A value goes where the middle of its run of ties falls, so that a column of mostly zeros
-- is still cut.
with placed as (
    select
        attribute,
        number,
        2 * sum(weight) over (partition by attribute order by number) - weight as twice_rank,
        sum(weight) over (partition by attribute) as known,
        max(number) over (partition by attribute) as highest
    from {{ distinct_values }}
    where attribute in ({{ attributes | join(', ') }})
)

select distinct attribute, max(number) as cut
from placed
group by attribute, {{ div('twice_rank * ' ~ bins, '(2 * known)') }}
having max(number) < max(highest)
order by attribute, cut
