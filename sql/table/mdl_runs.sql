-- The rows of each decision in each run of a column's values. Beyond `most` values, neighbours are
-- merged into that many runs of equal weight. Otherwise each value is a run.
{% from 'macros/spread.sql' import running %}
select
    attribute,
    {{ '(weight_so_far - 1) * %d // %d' % (most, rows - column.missing) if column.size > most else 'number' }} as run,
    decision,
    min(number) as lowest,
    max(number) as highest,
    cast(sum(weight) as bigint) as weight
from {{ running(spread.rowset, spread, part) if column.size > most else spread.rowset }}
group by attribute, run, decision
