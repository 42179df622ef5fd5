"""Tables that are Python objects, and Arrow IPC files."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.errors import InputError
from rough_sql.io.read.file import File
from rough_sql.io.read.pandas_index import METADATA_KEY, index_columns
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import (
    Staged,
    cause,
    check_names,
    new_file,
    positional,
    writing_to_work_folder,
)

_GROUP_ROWS = 122_880


def stage_frame(engine: DuckDBEngine, frame: Any) -> Staged:
    # A frame's library is already imported, and no other needs to be.
    polars, pandas = sys.modules.get("polars"), sys.modules.get("pandas")
    with _library_errors("the table"):
        if polars and isinstance(frame, polars.DataFrame | polars.LazyFrame):
            return _stage_polars(engine, frame.lazy())
        if pandas and isinstance(frame, pandas.DataFrame):
            columns = [_from_pandas(series) for _, series in frame.items()]
            frame = pa.table(columns, names=[str(name) for name in frame.columns])
        elif isinstance(frame, Mapping):
            frame = pa.table(dict(frame))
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
        return _stage_batches(engine, "the table", pa.RecordBatchReader.from_stream(frame), names)


def stage_file(engine: DuckDBEngine, file: File) -> Staged:
    with _library_errors(file.name), file.path.open("rb") as content:
        is_stream = content.read(6) != b"ARROW1"
        content.seek(0)
        if is_stream:
            return _stage_batches(engine, file.name, pa.ipc.open_stream(content))
        ipc = pa.ipc.open_file(content)
        batches = (ipc.get_batch(number) for number in range(ipc.num_record_batches))
        reader = pa.RecordBatchReader.from_batches(ipc.schema, batches)
        return _stage_batches(engine, file.name, reader)


@contextmanager
def _library_errors(source: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, TypeError, UnicodeError) as error:
        raise InputError(f"Cannot read {source}: {cause(error)}") from error


def _stage_polars(engine: DuckDBEngine, frame: Any) -> Staged:
    import polars as pl

    target = new_file(engine, ".parquet")
    try:
        schema = frame.collect_schema()
        names = schema.names()
        check_names("the table", names)
        stored_as: dict[Any, Any] = {
            pl.Int128: pl.Decimal(38, 0),
            pl.UInt128: pl.Decimal(38, 0),
            pl.Null: pl.String,
        }
        columns = [
            pl.nth(position).cast(stored_as.get(type.base_type(), type)).alias(f"s{position}")
            for position, type in enumerate(schema.dtypes())
        ]
        frame.select(columns).sink_parquet(target, compression="snappy", row_group_size=_GROUP_ROWS)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"Cannot read the table: {cause(error)}") from error
    nominal = (name for name, type in schema.items() if type in (pl.Categorical, pl.Enum))
    declared = Declarations(nominal=frozenset(nominal), dtypes=schema)
    return Staged([target], dict(enumerate(names)), declared)


def _from_pandas(series: Any) -> pa.Array:
    try:
        array = pa.array(series, from_pandas=True)
        is_labelled = pa.types.is_dictionary(array.type)
        if not isinstance(array.type.value_type if is_labelled else array.type, pa.ExtensionType):
            return array
    except (pa.ArrowException, OverflowError, TypeError):
        pass
    # Mixed cells such as 1 and "?", periods and intervals are read as the text that they print.
    texts = [
        None if absent else str(cell) for cell, absent in zip(series, series.isna(), strict=True)
    ]
    return pa.array(texts, pa.string())


def _stage_batches(
    engine: DuckDBEngine, source: str, batches: pa.RecordBatchReader, names: list[str] | None = None
) -> Staged:
    names = names or batches.schema.names
    check_names(source, names)
    types = batches.schema.types
    schema = pa.schema(zip(positional(len(names)), map(_stored_type, types), strict=True))
    target = new_file(engine, ".parquet")
    with pq.ParquetWriter(target, schema) as writer:
        for group in _groups(batches):
            group.validate(full=True)
            with writing_to_work_folder(engine):
                writer.write_table(group.rename_columns(schema.names).cast(schema), _GROUP_ROWS)
    nominal = (n for n, type in zip(names, types, strict=True) if pa.types.is_dictionary(type))
    index = index_columns((batches.schema.metadata or {}).get(METADATA_KEY))
    declared = Declarations(nominal=frozenset(nominal), index=index)
    return Staged([target], dict(enumerate(names)), declared)


def _stored_type(type: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(type) and not pa.types.is_string(type.value_type):
        return _stored_type(type.value_type)
    return pa.string() if pa.types.is_null(type) else type


def _groups(batches: pa.RecordBatchReader) -> Iterator[pa.Table]:
    """Small batches gathered, since each table written is a row group."""
    group, rows = [], 0
    for batch in batches:
        group.append(batch)
        rows += batch.num_rows
        if rows >= _GROUP_ROWS:
            yield pa.Table.from_batches(group)
            group, rows = [], 0
    if rows:
        yield pa.Table.from_batches(group)
