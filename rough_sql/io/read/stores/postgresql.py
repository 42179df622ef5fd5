"""A table or a query in PostgreSQL, read in one read-only transaction.

Each row comes as one text, such as (,7,"a b",), for Arrow's CSV reader to split. The driver takes
longer to decode the cells one by one, and garbles some, such as an infinite date.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from rough_sql.engine import Engine
from rough_sql.engine.templates import identifier
from rough_sql.io.names import positional
from rough_sql.io.places import TableId
from rough_sql.io.read.arrow import stage_batches
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import Staged, check_names, save_query
from rough_sql.io.stores.adbc import cursor_of
from rough_sql.io.stores.native_types import noted
from rough_sql.io.stores.postgresql import ColumnType, ask, column_types, table_names
from rough_sql.io.stores.tables import as_subquery, choose_table
from rough_sql.io.types import DECIMAL_DIGITS
from rough_sql.options import ReadOptions

_SPLIT = {
    **{"smallint": pa.int16(), "integer": pa.int32(), "bigint": pa.int64()},
    **{"real": pa.float32(), "double precision": pa.float64(), "boolean": pa.bool_()},
}
"""The types that the CSV reader parses."""
_PARSED = {
    "date": "date",
    "timestamp without time zone": "timestamp",
    "timestamp with time zone": "timestamptz",
    "time without time zone": "time",
    "uuid": "uuid",
}
"""Those that the engine parses afterwards. Any other stays text."""
_FETCHED_BYTES = 500_000
"""Few enough for a socket's buffer, so that the server sends one batch while we split another."""


def stage_postgresql(
    engine: Engine, connection: Any, options: ReadOptions, database: str
) -> Staged:
    with _read_only(connection, f"read {database}") as cursor:
        ask(cursor, "settings", in_stored_order=options.select is None)
        if options.select is None:
            table = choose_table(database, table_names(cursor), options.table)
            name, columns = str(table), column_types(cursor, table)
            check_names(name, list(columns))
            key = ", ".join(
                identifier(n) for (n,) in ask(cursor, "primary_key", table=table.quoted)
            )
            rows = f"(select * from {table.quoted} order by {key})" if key else table.quoted
        else:
            name, rows = "the query", as_subquery(options.select)
            columns = _query_columns(cursor, rows)
        types = list(columns.values())
        [file] = stage_batches(engine, name, _fetched(cursor, rows, types)).files
        [(id,)] = ask(cursor, "database_id")
        read = [TableId(id, table) for table in ask(cursor, "tables_read")]
    file = _parsed(engine, file, types)
    declared = Declarations(
        nominal=frozenset(column for column, type in columns.items() if type.is_enum),
        types=noted(engine, file, "postgresql", {n: type.declared for n, type in columns.items()}),
    )
    return Staged([file], dict(enumerate(columns)), declared, name=name, linked=read)


@contextmanager
def _read_only(connection: Any, action: str) -> Iterator[Any]:
    """A cursor. A caller's own transaction is left as it was, with no setting or lock of ours."""
    from adbc_driver_manager import Error

    is_idle = connection.adbc_connection.get_option("adbc.connection.autocommit") == "true"
    try:
        with cursor_of(connection, action) as cursor:
            cursor.execute("begin" if is_idle else "savepoint rough_sql")
            cursor.execute("set transaction read only")
            yield cursor
    finally:
        with suppress(Error), connection.cursor() as cursor:  # The connection may be lost.
            cursor.execute("rollback" if is_idle else "rollback to savepoint rough_sql")


def _query_columns(cursor: Any, rows: str) -> dict[str, ColumnType]:
    names = cursor.adbc_execute_schema(f"select * from {rows} as given").names
    check_names("the query", names)
    cells = positional(len(names))
    types = ask(cursor, "query_columns", rows=f"{rows} as given({', '.join(cells)})", cells=cells)
    return {name: ColumnType(*type) for name, type in zip(names, types, strict=True)}


def _fetched(cursor: Any, rows: str, types: Sequence[ColumnType]) -> pa.RecordBatchReader:
    cells = positional(len(types))
    named = ", ".join(cells)
    # With a null at each end, the row's brackets are fields of their own.
    line = f"cast(row(null, {named}, null) as text)"
    hint = {"adbc.postgresql.batch_size_hint_bytes": str(_FETCHED_BYTES)}
    cursor.adbc_statement.set_options(**hint)
    texts = cursor.execute(f"select {line} from {rows} as given({named})").fetch_record_batch()
    schema = pa.schema(zip(cells, (_SPLIT.get(t.base, pa.string()) for t in types), strict=True))
    batches = (batch for lines in texts for batch in _split(lines[0], schema))
    return pa.RecordBatchReader.from_batches(schema, batches)


def _split(lines: pa.StringArray, schema: pa.Schema) -> list[pa.RecordBatch]:
    if not len(lines):
        return []
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer()
    table = csv.read_csv(
        pa.BufferReader(text),
        csv.ReadOptions(
            column_names=["(", *schema.names, ")"], block_size=len(text) + 1, use_threads=False
        ),
        csv.ParseOptions(escape_char="\\", newlines_in_values=True),
        csv.ConvertOptions(
            column_types=schema,
            include_columns=schema.names,
            check_utf8=False,  # Staging checks it.
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
            true_values=["t"],
            false_values=["f"],
        ),
    )
    return list(table.to_batches())


def _parsed(engine: Engine, file: Path, types: Sequence[ColumnType]) -> Path:
    """The staged file again, with the cells that arrived as text in their own types."""
    rows, names = engine.read(file), positional(len(types))
    decimals = {
        cell: decimal
        for cell, type in zip(names, types, strict=True)
        if type.base == "numeric" and (decimal := _decimal(engine, rows, cell, type.declared))
    }
    if not decimals and not any(type.base in (*_PARSED, "bytea", "character") for type in types):
        return file
    query = engine.render(
        "io/read/postgresql_cells", rows=rows, types=types, parsed=_PARSED, decimals=decimals
    )
    parsed = save_query(engine, query, len(types))
    file.unlink()
    return parsed


def _decimal(engine: Engine, rows: str, cell: str, declared: str) -> str | None:
    """The type that holds every cell of a numeric column, if the engine has one."""
    found = re.fullmatch(r"numeric\((\d+),(\d+)\)", declared)
    if found and int(found[2]) <= int(found[1]) <= DECIMAL_DIGITS:
        return declared
    [(whole, scale, is_infinite)] = engine.fetch("io/read/numeric_digits", rows=rows, cell=cell)
    fits = whole + scale <= DECIMAL_DIGITS and not is_infinite
    return f"decimal({DECIMAL_DIGITS}, {scale})" if fits else None
