-- One row per rule with any support. It is certain if the lower approximation holds every row that
-- it matches, and possible if the upper does.
select
    rule,
    cast(sum(case when is_right then weight else 0 end) as bigint) as support,
    cast(sum(weight) as bigint) as matched,
    bool_and(in_lower) as is_certain,
    bool_and(in_upper) as is_possible
from {{ matches }} as matches
group by rule
having bool_or(is_right)
order by rule
