"""Tables that are Python objects, and Arrow IPC files."""

import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read.file import File
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import (
    Staged,
    cause,
    check_names,
    new_file,
    positional,
    writing_to_work_folder,
)
from rough_sql.io.types.arrow import is_text, stored
from rough_sql.io.types.column import InputType
from rough_sql.io.types.frames import StoredFrame, is_pandas, stored_polars_type
from rough_sql.io.types.pandas_index import METADATA_KEY, index_columns
from rough_sql.io.types.table import InputTypes

_GROUP_ROWS, _GROUP_BYTES = 122_880, 32_000_000


def stage_frame(engine: Engine, frame: Any) -> Staged:
    # A frame's library is already imported, and no other needs to be.
    polars = sys.modules.get("polars")
    with _library_errors("the table"):
        if polars and isinstance(frame, polars.DataFrame | polars.LazyFrame):
            return _stage_polars(engine, frame.lazy())
        if is_pandas(frame) or isinstance(frame, Mapping):
            frame = StoredFrame.of(frame)
        if isinstance(frame, StoredFrame):
            staged = stage_batches(engine, "the table", frame.table.to_reader())
            return _with_types(staged, frame.types)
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


def stage_file(engine: Engine, file: File) -> Staged:
    with _library_errors(file.name), file.path.open("rb") as content:
        is_stream = content.read(6) != b"ARROW1"
        content.seek(0)
        if is_stream:
            return stage_batches(engine, file.name, pa.ipc.open_stream(content))
        ipc = pa.ipc.open_file(content)
        batches = (ipc.get_batch(number) for number in range(ipc.num_record_batches))
        reader = pa.RecordBatchReader.from_batches(ipc.schema, batches)
        return stage_batches(engine, file.name, reader)


def stage_parquet(engine: Engine, file: File, by_polars: bool) -> Staged:
    """For a Parquet file with types that only the library that wrote it reads well."""
    with _library_errors(file.name):
        if by_polars:
            import polars as pl

            return _stage_polars(engine, pl.scan_parquet(file.path, glob=False))
        with pq.ParquetFile(file.path) as parquet:
            reader = pa.RecordBatchReader.from_batches(parquet.schema_arrow, parquet.iter_batches())
            return stage_batches(engine, file.name, reader)


@contextmanager
def _library_errors(source: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, TypeError, UnicodeError) as error:
        raise InputError(f"Cannot read {source}: {cause(error)}") from error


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
        frame.sink_parquet(target, compression="snappy", row_group_size=_GROUP_ROWS)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"Cannot read the table: {cause(error)}") from error
    types = InputTypes.of_parquet([target])
    own = [
        replace(InputType(pa.field("", pa.null())) if type == pl.Null else types[i], dtype=type)
        for i, type in enumerate(schema.dtypes())
    ]
    return _with_types(Staged([target], dict(enumerate(names))), InputTypes(own))


def stage_batches(
    engine: Engine, source: str, batches: pa.RecordBatchReader, names: list[str] | None = None
) -> Staged:
    given = batches.schema
    names = names or given.names
    check_names(source, names)
    types = [InputType.of(field) for field in given]
    stored_types = (stored(pa.nulls(0, field.type), field).type for field in given)
    schema = pa.schema(zip(positional(len(names)), stored_types, strict=True))
    target = new_file(engine, ".parquet")
    # The least and the greatest of some text help no query, and take half of the writer's time.
    ranged = [field.name for field in schema if not is_text(field.type)]
    with (
        pq.ParquetWriter(target, schema, write_statistics=ranged) as writer,
        ThreadPoolExecutor(1) as thread,
    ):

        def write(table: pa.Table) -> None:
            with writing_to_work_folder(engine):
                writer.write_table(table, _GROUP_ROWS)

        # One group is written while the next is read.
        written = thread.submit(lambda: None)
        for group in _groups(batches):
            group.validate(full=True)
            columns = []
            for position, (cells, field) in enumerate(zip(group.columns, given, strict=True)):
                types[position] = types[position].including(*cells.chunks)
                columns.append(pa.chunked_array(stored(chunk, field) for chunk in cells.chunks))
            written.result()
            written = thread.submit(write, pa.table(columns, schema=schema))
        written.result()
    metadata = given.metadata or {}
    declared = Declarations(index=index_columns(metadata.get(METADATA_KEY)))
    staged = Staged([target], dict(enumerate(names)), declared)
    return _with_types(staged, InputTypes(types, metadata))


def _with_types(staged: Staged, types: InputTypes) -> Staged:
    nominal = frozenset(name for i, name in staged.columns.items() if types[i].is_categorical)
    return replace(staged, declared=replace(staged.declared, nominal=nominal, types=lambda: types))


def _groups(batches: pa.RecordBatchReader) -> Iterator[pa.Table]:
    """Small batches gathered, since each table written is a row group."""
    group, rows, size = [], 0, 0
    for batch in batches:
        group.append(batch)
        rows, size = rows + batch.num_rows, size + batch.nbytes
        if rows and (rows >= _GROUP_ROWS or size >= _GROUP_BYTES):
            yield pa.Table.from_batches(group)
            group, rows, size = [], 0, 0
    if rows:
        yield pa.Table.from_batches(group)
