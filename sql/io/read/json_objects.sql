-- Each record of a JSON file, whole. DuckDB's own typing looks at a sample, finds dates in strings
-- and merges Age with age.
select object
from read_json_objects({{ path }}, format = 'auto', compression = 'uncompressed', hive_partitioning = false)
    as objects(object)
