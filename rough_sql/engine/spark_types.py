"""Result rows as Arrow batches of the types that Spark has."""

import re
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from rough_sql.engine.shard_files import Types, cast_to, no_rows
from rough_sql.engine.worker import Stored

_BATCH_ROWS = 30_000
_IN_SPARK = {
    "UTINYINT": "SMALLINT",
    "USMALLINT": "INTEGER",
    "UINTEGER": "BIGINT",
    "UBIGINT": "DECIMAL(20,0)",
    "HUGEINT": "DECIMAL(38,0)",
    **dict.fromkeys(("TIMESTAMP_S", "TIMESTAMP_MS"), "TIMESTAMP"),
    **dict.fromkeys(("TIME", "TIME_NS", "TIME WITH TIME ZONE", "TIMESTAMP_NS"), "VARCHAR"),
    **dict.fromkeys(("UUID", "INTERVAL", "JSON", "BIT", '"NULL"'), "VARCHAR"),
}
# A whole type, which may be that of a list's items or of a record's field.
_LACKING = re.compile(rf"(?<!\w)({'|'.join(_IN_SPARK)})(?=$|[\[,)])")


def spark_schema(types: Types) -> StructType:
    """With the columns named by position."""
    with _connect() as connection:
        schema = _batches(connection, types, no_rows(types)).schema
    return from_arrow_schema(schema, prefer_timestamp_ntz=True)


def encoded_batches(stored: Stored, shard: int, root: Path) -> Iterator[tuple[bytes]]:
    """A shard's rows in order, as the one cell of a few Spark rows."""
    with _connect() as connection:
        for batch in _batches(connection, stored.types, stored.scan(root, shard)):
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, batch.schema) as writer:
                writer.write_batch(batch)
            yield (sink.getvalue().to_pybytes(),)


def decoded_batches(cells: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in cells:
        for cell in batch[0]:
            yield from pa.ipc.open_stream(cell.as_buffer())


def _connect() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config={"threads": 1})
    return connection.execute("set enable_progress_bar = false; set TimeZone = 'UTC'")


def _batches(
    connection: duckdb.DuckDBPyConnection, types: Types, rowset: str
) -> pa.RecordBatchReader:
    known = {name: _LACKING.sub(lambda found: _IN_SPARK[found[0]], t) for name, t in types.items()}
    names = ", ".join(f"s{place}" for place in range(len(types)))
    query = f"from {cast_to(known, rowset)} as result({names})"
    return connection.sql(query).to_arrow_reader(_BATCH_ROWS)
