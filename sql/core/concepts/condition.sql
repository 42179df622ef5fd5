-- The concept that a user's condition picks, as a decision: 1 if a row meets it, 2 if not.
-- The condition sees the columns that it names, with their missing cells as null.
{% from 'macros/value_read.sql' import value_read %}
with named as (
    select
        source.row_id as rough_sql_row,
        {{ 'decision > 0' if has_decision else 'true' }} as rough_sql_labelled
{% for column, code in columns %}
        , {{ value_read(column, code) }} as {{ column.name | identifier }}
{% endfor %}
{% for column in empty %}
        , null as {{ column.name | identifier }}
{% endfor %}
    from {{ source }} as source
    inner join {{ coded }} as coded on coded.row_id = source.row_id
)

select
    rough_sql_row as row_id,
    case when not rough_sql_labelled then 0 when (
{{ condition }}
    ) then 1 else 2 end as decision
from named
{% if is_shard %}
-- A window function would see only this shard's rows. DuckDB refuses one here.
where true or (
{{ condition }}
)
{% endif %}
