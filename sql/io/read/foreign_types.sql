-- One row: whether some Parquet files have types that DuckDB would misread. It takes Polars'
-- 128-bit integers for bytes, decimals of over 38 digits for doubles, and pandas' intervals for records.
with columns as (from parquet_schema({{ files }}))

select
    exists (from parquet_file_metadata({{ files }}) where created_by like 'Polars%')
    and exists (from columns where type_length = '16' and logical_type is null and converted_type is null)
    as has_int128,
    exists (from columns where precision > 38) as has_long_decimals,
    exists (
        from parquet_kv_metadata({{ files }})
        where key = 'pandas' and contains(try(decode(value)), '"numpy_type": "interval[')
    ) as has_intervals
