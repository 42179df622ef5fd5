{# The shard that has a row, as `Shards.by_row` cuts so many `rows`. #}
{% macro shard_of(row_id, shards, rows) %}(({{ row_id }}) * {{ shards.count }} - 1) // {{ rows }}{% endmacro %}
