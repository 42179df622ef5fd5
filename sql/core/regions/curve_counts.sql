-- For each degree as the threshold: the rows that are positive, and those that are alone. A row is
-- positive while the threshold is above its strongest conflict, and alone while it is above its
-- highest degree with any other labelled row. Both counts rise with the degree, so their sum gives
-- each shard one stretch of the curve.
{% from 'macros/spread.sql' import running %}
select
    log_degree,
    {{ labelled }} - cast(in_conflict_so_far as bigint) as positive,
    {{ labelled }} - cast(accompanied_so_far as bigint) as alone,
    (positive + alone) * {{ spread.shards.count }} // {{ 2 * labelled + 1 }} as shard
from {{ running(spread.rowset, spread, part) }}
where log_degree is not null
