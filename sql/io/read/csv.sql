-- A file of plain UTF-8 CSV, as text. Nothing is left to DuckDB's sniffer, which drops rows and
-- changes values. Strict mode fails on a row that it cannot read, where the others would lose cells.
select *
from read_csv(
    {{ path }},
    columns = { {% for name in columns %}{{ name }}: 'varchar', {% endfor %} },
    delim = {{ delimiter | literal }},
    quote = '"',
    escape = '"',
    skip = {{ skip }},
    header = false,
    auto_detect = false,
    strict_mode = true,
    compression = 'none',
    hive_partitioning = false,
    max_line_size = {{ max_row_bytes }},
    buffer_size = {{ 2 * max_row_bytes }}
)
