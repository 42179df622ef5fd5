"""Writing a result table as Arrow or Parquet, in the input's types."""

import base64
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from rough_sql.engine import Engine
from rough_sql.io.types.arrow import is_text
from rough_sql.io.types.pandas_index import METADATA_KEY
from rough_sql.io.types.table import ARROW_SCHEMA_KEY, InputTypes

_PULLED_ROWS = 4_096
"""Few enough for a socket's buffer, so that a server stores one batch while we encode the next."""


def write_batches(
    engine: Engine,
    rows: str,
    path: Path,
    names: Sequence[str],
    types: InputTypes | None,
    as_parquet: bool,
) -> None:
    types = (types or InputTypes([])).for_file(as_parquet)
    schema = types.schema(_stored_schema(engine, rows, names))
    with (pq.ParquetWriter if as_parquet else pa.ipc.new_file)(path, schema) as writer:
        for batch in engine.batches(rows):
            writer.write_table(types.restore(batch.rename_columns(list(names))))


def parquet_notes(
    engine: Engine, rows: str, names: Sequence[str], types: InputTypes
) -> dict[str, str] | None:
    """The metadata with which DuckDB's own Parquet has the input's types, if that is enough."""
    stored = _stored_schema(engine, rows, names)
    schema = types.schema(stored)
    for old, new in zip(stored.types, schema.types, strict=True):
        if old != new and not (is_text(old) and is_text(new)):
            return None
    notes = {ARROW_SCHEMA_KEY: base64.b64encode(schema.serialize())}
    if METADATA_KEY in types.metadata:
        notes[METADATA_KEY] = types.metadata[METADATA_KEY]
    return {key.decode(): note.decode() for key, note in notes.items()}


def one_batch(engine: Engine, rows: str) -> pa.RecordBatch:
    """All the rows at once, for a result that the user wants in memory."""
    schema = _stored_schema(engine, rows)
    # An ordinary array holds no more than 2 GB of text.
    wide = pa.schema(f.with_type(pa.large_string()) if is_text(f.type) else f for f in schema)
    # An empty batch from Python lists would import pandas.
    empty = pa.RecordBatch.from_arrays([pa.nulls(0, type) for type in schema.types], schema=schema)
    batches = [empty, *engine.batches(rows)]
    return pa.concat_batches([batch.cast(wide) for batch in batches])


def batch_reader(engine: Engine, rows: str, names: Sequence[str] = ()) -> pa.RecordBatchReader:
    """A stream of the rows, for another library to pull."""
    schema = _stored_schema(engine, rows, names)
    batches = (
        batch.rename_columns(schema.names).slice(start, _PULLED_ROWS)
        for batch in engine.batches(rows)
        for start in range(0, len(batch), _PULLED_ROWS)
    )
    return pa.RecordBatchReader.from_batches(schema, batches)


def _stored_schema(engine: Engine, rows: str, names: Sequence[str] = ()) -> pa.Schema:
    empty = engine.connection.sql(f"from {rows} limit 0").to_arrow_table()
    return empty.rename_columns(list(names) or empty.column_names).schema
