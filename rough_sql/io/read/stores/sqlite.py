"""A table or a query in an SQLite file."""

import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from rough_sql.engine import Engine
from rough_sql.engine.templates import identifier, render
from rough_sql.errors import InputError
from rough_sql.io.places import file_table
from rough_sql.io.read.arrow import stage_batches
from rough_sql.io.read.file import File
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import Staged, check_names
from rough_sql.io.stores.native_types import noted
from rough_sql.io.stores.sqlite import BATCH_CELLS, column_types, connect, table_names
from rough_sql.io.stores.tables import as_subquery, choose_table

_VIEW = "rough_sql_source"


def stage_file(engine: Engine, file: File) -> Staged:
    read: set[str] = set()

    def note(action: int, table: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_READ and table:
            read.add(table)
        return sqlite3.SQLITE_OK

    # A writer that was killed leaves a journal, which only a connection that may write can undo.
    mode = "rw" if Path(f"{file.path.resolve()}-journal").exists() else "ro"
    with connect(file.path, mode, file.options.wait, f"read {file.name}") as connection:
        connection.execute("begin")  # Both scans see the same rows.
        query = _query(connection, file)
        # SQLite would read the rest of a page as zeros.
        if file.path.stat().st_size % connection.execute("pragma page_size").fetchone()[0]:
            raise InputError(f"{file.name} is cut short. Copy it again.")
        connection.execute(f"create temp view {_VIEW} as select * from {query}")
        declared = column_types(connection, _VIEW)
        check_names(file.name, list(declared))
        kinds = connection.execute(
            render("io/read/sqlite_kinds", {"rows": _VIEW, "names": declared})
        ).fetchone()
        schema = pa.schema(zip(declared, map(_type, kinds, declared.values()), strict=True))
        connection.set_authorizer(note)
        batches = _batches(connection.execute(f"select * from {query}"), schema)
        reader = pa.RecordBatchReader.from_batches(schema, batches)
        [staged] = stage_batches(engine, file.name, reader).files
    return Staged(
        [staged],
        dict(enumerate(declared)),
        Declarations(types=noted(engine, staged, "sqlite", declared)),
        linked=[file_table(file.path, "main", name) for name in read],
    )


def _query(connection: sqlite3.Connection, file: File) -> str:
    if file.options.select is not None:
        return as_subquery(file.options.select)
    table = choose_table(file.name, table_names(connection), file.options.table)
    key = connection.execute(
        "select name from pragma_table_info(?) where pk order by pk", [table.name]
    ).fetchall()
    # Without a key, rows come in the order of their rowid, unless an index is read instead.
    order = f"order by {', '.join(identifier(name) for (name,) in key)}" if key else "not indexed"
    return f"(select * from {table.quoted} {order})"


def _type(kinds: str | None, declared: str) -> pa.DataType:
    """Any cell may have any type, so all of them decide. Text holds a mixture."""
    found = set((kinds or "null").split(",")) - {"null"}
    if not found:
        # SQLite's own rules for what a declared type means.
        words = {"INT": "integer", "REAL": "real", "FLOA": "real", "DOUB": "real"}
        found = {kind for word, kind in words.items() if word in declared.upper()}
    if found and found <= {"integer", "long"}:
        return pa.int64()
    if found and found <= {"integer", "real"}:
        return pa.float64()
    return pa.binary() if found == {"blob"} else pa.string()


def _batches(rows: sqlite3.Cursor, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    while batch := rows.fetchmany(BATCH_CELLS // len(schema)):
        arrays = list(map(_array, zip(*batch, strict=True), schema.types))
        yield pa.RecordBatch.from_arrays(arrays, schema=schema)


def _array(cells: Sequence[Any], type: pa.DataType) -> pa.Array:
    try:
        return pa.array(cells, type)
    except pa.ArrowTypeError:
        return pa.array([str(c) if isinstance(c, int | float) else c for c in cells], type)
