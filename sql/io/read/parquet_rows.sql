-- The rows of some Parquet files, numbered in order. Each run of files is one scan. A partition
-- column has one value for each file.
{% macro of_file(values) %}
{% if values | length == 1 %}
{{ values[0] | literal }}
{%- else %}
[{{ values | map('literal') | join(', ') }}][cast(file_index as bigint) + 1]
{%- endif %}
{% endmacro %}
{% for run in runs %}
select
    cast(file_row_number + {{ of_file(run.first_rows) }} as bigint) as row_id
    {% for cell in run.cells %}
    , {{ cell }} as s{{ loop.index0 }}
    {% endfor %}
    {% for values in run.partitions %}
    , cast({{ of_file(values) }} as string) as s{{ run.cells | length + loop.index0 }}
    {% endfor %}
from {{ run.scan }}
{{ 'union all' if not loop.last }}
{% endfor %}
