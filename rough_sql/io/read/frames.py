"""Tables that are Python objects, and Parquet files that only their own library reads."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from rough_sql.engine import Engine
from rough_sql.errors import InputError, cause
from rough_sql.io.read.arrow import GROUP_ROWS, arrow_errors, stage_batches, with_types
from rough_sql.io.read.file import File
from rough_sql.io.read.staging import Staged, check_names, new_file
from rough_sql.io.types.column import InputType
from rough_sql.io.types.frames import StoredFrame, is_pandas, stored_polars_type
from rough_sql.io.types.table import InputTypes


def stage_frame(engine: Engine, frame: Any) -> Staged:
    # A frame's library is already imported, and no other needs to be.
    polars = sys.modules.get("polars")
    with arrow_errors("the table"):
        if polars and isinstance(frame, polars.DataFrame | polars.LazyFrame):
            return _stage_polars(engine, frame.lazy())
        if is_pandas(frame) or isinstance(frame, Mapping):
            frame = StoredFrame.of(frame)
        if isinstance(frame, StoredFrame):
            staged = stage_batches(engine, "the table", frame.table.to_reader())
            return with_types(staged, frame.types)
        if not hasattr(frame, "__arrow_c_stream__"):
            raise InputError(
                f"Cannot read a {type(frame).__name__} as a table. Pass a path, a Polars or pandas "
                "frame, an Arrow table or stream, or a DuckDB relation."
            )
        names = None
        if isinstance(frame, duckdb.DuckDBPyRelation):
            # It keeps `Age` beside `age` only in this list. Arrow cannot put intervals in Parquet.
            names = frame.columns
            cells = (
                f"cast(#{place} as string)" if str(type) == "INTERVAL" else f"#{place}"
                for place, type in enumerate(frame.types, start=1)
            )
            frame = frame.select(", ".join(cells))
        return stage_batches(engine, "the table", pa.RecordBatchReader.from_stream(frame), names)


def _stage_polars(engine: Engine, frame: Any) -> Staged:
    import polars as pl

    target = new_file(engine, ".parquet")
    try:
        schema = frame.collect_schema()
        names = schema.names()
        check_names("the table", names)
        columns = [
            pl.nth(position).cast(stored_polars_type(type)).alias(f"s{position}")
            for position, type in enumerate(schema.dtypes())
        ]
        frame = frame.select(columns).cast({pl.Null: pl.String})
        frame.sink_parquet(target, compression="snappy", row_group_size=GROUP_ROWS)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"Cannot read the table: {cause(error)}") from error
    types = InputTypes.of_parquet([target])
    own = [
        replace(InputType(pa.field("", pa.null())) if type == pl.Null else types[i], dtype=type)
        for i, type in enumerate(schema.dtypes())
    ]
    return with_types(Staged([target], dict(enumerate(names))), InputTypes(own))


def stage_parquet(engine: Engine, file: File, by_polars: bool) -> Staged:
    """For a Parquet file with types that only the library that wrote it reads well."""
    with arrow_errors(file.name):
        if by_polars:
            import polars as pl

            return _stage_polars(engine, pl.scan_parquet(file.path, glob=False))
        with pq.ParquetFile(file.path) as parquet:
            reader = pa.RecordBatchReader.from_batches(parquet.schema_arrow, parquet.iter_batches())
            return stage_batches(engine, file.name, reader)
