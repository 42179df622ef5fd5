-- One row: whether a Parquet file has types that DuckDB would misread. It takes Polars' 128-bit
-- integers for bytes, decimals of over 38 digits for doubles, and pandas' intervals for records.
with columns as (from parquet_schema({{ file }}))

select
    exists (from parquet_file_metadata({{ file }}) where created_by like 'Polars%')
    and exists (from columns where type_length = '16' and logical_type is null and converted_type is null),
    exists (from columns where precision > 38)
    or exists (
        from parquet_kv_metadata({{ file }})
        where key = 'pandas' and contains(try(decode(value)), '"numpy_type": "interval[')
    )
