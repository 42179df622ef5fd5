"""A table or a query in PostgreSQL, read in one read-only transaction."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.engine.templates import identifier
from rough_sql.io.places import TableId
from rough_sql.io.read.frames import stage_batches
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import Staged, check_names, positional, save_query
from rough_sql.io.stores.adbc import cursor_of
from rough_sql.io.stores.native_types import noted
from rough_sql.io.stores.postgresql import BINARY_TYPES, ColumnType, ask, column_types, table_names
from rough_sql.io.stores.tables import as_subquery, choose_table
from rough_sql.options import ReadOptions

_PARSED = {
    "date": "date",
    "timestamp without time zone": "timestamp",
    "timestamp with time zone": "timestamptz",
    "time without time zone": "time",
    "uuid": "uuid",
}
"""The types that arrive as text and that the engine has too. Any other stays text."""
_MOST_DIGITS = 38


def stage_postgresql(
    engine: DuckDBEngine, connection: Any, options: ReadOptions, database: str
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
        types, cells = list(columns.values()), positional(len(columns))
        sent = (
            cell if type.base in BINARY_TYPES else f"cast({cell} as text) as {cell}"
            for cell, type in zip(cells, types, strict=True)
        )
        cursor.execute(f"select {', '.join(sent)} from {rows} as given({', '.join(cells)})")
        [file] = stage_batches(engine, name, cursor.fetch_record_batch()).files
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


def _parsed(engine: DuckDBEngine, file: Path, types: Sequence[ColumnType]) -> Path:
    """The staged file again, with the times and numbers that arrived as text in their types."""
    rows, names = engine.read(file), positional(len(types))
    cells = list(names)
    for position, (cell, type) in enumerate(zip(names, types, strict=True)):
        if type.base in _PARSED:
            spelt = f"regexp_replace({cell}, '^(\\S+)(.*) BC$', '\\1 (BC)\\2')"
            cells[position] = f"cast({spelt} as {_PARSED[type.base]}) as {cell}"
        elif type.base == "numeric" and (decimal := _decimal(engine, rows, cell, type.declared)):
            cells[position] = f"cast(nullif({cell}, 'NaN') as {decimal}) as {cell}"
    if cells == names:
        return file
    parsed = save_query(engine, f"select {', '.join(cells)} from {rows}", len(cells))
    file.unlink()
    return parsed


def _decimal(engine: DuckDBEngine, rows: str, cell: str, declared: str) -> str | None:
    """The type that holds every cell of a numeric column, if the engine has one."""
    found = re.fullmatch(r"numeric\((\d+),(\d+)\)", declared)
    if found and int(found[2]) <= int(found[1]) <= _MOST_DIGITS:
        return declared
    [(whole, scale, is_infinite)] = engine.fetch("io/read/numeric_digits", rows=rows, cell=cell)
    fits = whole + scale <= _MOST_DIGITS and not is_infinite
    return f"decimal({_MOST_DIGITS}, {scale})" if fits else None
