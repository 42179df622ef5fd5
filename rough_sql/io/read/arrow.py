"""Arrow's IPC files, and the streams of batches in which frames and stores come."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq

from rough_sql.engine import Engine
from rough_sql.errors import InputError, cause
from rough_sql.io.names import positional
from rough_sql.io.read.file import File
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import Staged, check_names, new_file, writing_to_work_folder
from rough_sql.io.types.arrow import is_text, stored
from rough_sql.io.types.column import InputType
from rough_sql.io.types.pandas_index import METADATA_KEY, index_columns
from rough_sql.io.types.table import InputTypes

GROUP_ROWS, _GROUP_BYTES = 122_880, 32_000_000


def stage_file(engine: Engine, file: File) -> Staged:
    with arrow_errors(file.name), file.path.open("rb") as content:
        is_stream = content.read(6) != b"ARROW1"
        content.seek(0)
        if is_stream:
            return stage_batches(engine, file.name, pa.ipc.open_stream(content))
        ipc = pa.ipc.open_file(content)
        batches = (ipc.get_batch(number) for number in range(ipc.num_record_batches))
        reader = pa.RecordBatchReader.from_batches(ipc.schema, batches)
        return stage_batches(engine, file.name, reader)


@contextmanager
def arrow_errors(source: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, OverflowError, TypeError, UnicodeError) as error:
        raise InputError(f"Cannot read {source}: {cause(error)}") from error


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
                writer.write_table(table, GROUP_ROWS)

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
    return with_types(staged, InputTypes(types, metadata))


def with_types(staged: Staged, types: InputTypes) -> Staged:
    nominal = frozenset(name for i, name in staged.columns.items() if types[i].is_categorical)
    return replace(staged, declared=replace(staged.declared, nominal=nominal, types=lambda: types))


def _groups(batches: pa.RecordBatchReader) -> Iterator[pa.Table]:
    """Small batches gathered, since each table written is a row group."""
    group, rows, size = [], 0, 0
    for batch in batches:
        group.append(batch)
        rows, size = rows + batch.num_rows, size + batch.nbytes
        if rows and (rows >= GROUP_ROWS or size >= _GROUP_BYTES):
            yield pa.Table.from_batches(group)
            group, rows, size = [], 0, 0
    if rows:
        yield pa.Table.from_batches(group)
