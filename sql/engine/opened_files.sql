-- The files that DuckDB has opened while its log was on.
select distinct path from duckdb_logs_parsed('FileSystem') where op = 'OPEN' order by path
