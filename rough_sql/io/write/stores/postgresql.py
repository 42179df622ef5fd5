"""Writing a table in PostgreSQL.

The rows go as CSV, through psycopg. ADBC can only copy cells that are already in the table's own
binary types, which leaves out most of PostgreSQL's, and takes twice as long to encode them.
"""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

import pyarrow as pa
from duckdb.sqltypes import DuckDBPyType
from pyarrow import csv

from rough_sql.engine import Engine
from rough_sql.engine.templates import identifier
from rough_sql.errors import InputError, check_installed
from rough_sql.io.places import Output, TableId
from rough_sql.io.stores.errors import database_errors
from rough_sql.io.stores.postgresql import ask, column_types, table_names
from rough_sql.io.stores.tables import MARK, TableName
from rough_sql.io.write.arrow import batch_reader
from rough_sql.io.write.stores.database import Database, Existing, column_list
from rough_sql.io.write.stores.draft import DraftColumn, DraftRows, sending_engine

_LONGEST_NAME = 63
"""Bytes. The server would cut a longer name short."""
_TYPES = {
    **dict.fromkeys(("tinyint", "utinyint", "smallint"), "smallint"),
    **dict.fromkeys(("usmallint", "integer"), "integer"),
    **dict.fromkeys(("uinteger", "bigint"), "bigint"),
    **{"ubigint": "numeric(20,0)", "float": "real", "double": "double precision"},
    **{"boolean": "boolean", "blob": "bytea", "uuid": "uuid", "date": "date"},
    **dict.fromkeys(("timestamp", "timestamp_ns"), "timestamp without time zone"),
    **dict.fromkeys(("timestamp with time zone", "timestamptz_ns"), "timestamp with time zone"),
    **dict.fromkeys(("time", "time_ns"), "time without time zone"),
    **dict.fromkeys(("struct", "map", "list"), "jsonb"),
}


@contextmanager
def open_store(output: Output) -> Iterator["PostgreSQL"]:
    check_installed("Writing to PostgreSQL", "psycopg", extra="postgresql")
    import psycopg

    with database_errors(f"connect to {output}", psycopg.Error):
        # A pooler such as PgBouncer may not keep prepared statements.
        connection = psycopg.connect(
            output.full, autocommit=True, prepare_threshold=None, client_encoding="UTF8"
        )
    with (
        database_errors(f"write to {output}", psycopg.Error),
        closing(connection),
        sending_engine(output) as engine,
    ):
        yield PostgreSQL(engine, connection.cursor())


class PostgreSQL(Database):
    def __init__(self, engine: Engine, cursor: Any) -> None:
        super().__init__(engine)
        self._cursor = cursor

    def execute(self, statement: str) -> None:
        self._cursor.execute(statement)

    def begin(self) -> None:
        super().begin()
        ask(self._cursor, "settings", in_stored_order=True)

    def tables(self) -> list[TableName]:
        return table_names(self._cursor)

    def describe(self, table: TableName) -> Existing:
        [(is_table, comment)] = ask(self._cursor, "described", table=table.quoted)
        types = {name: type.declared for name, type in column_types(self._cursor, table).items()}
        return Existing(types, MARK in (comment or ""), is_table)

    def new_name(self, schema: str | None, name: str) -> TableName:
        _check_length(name)
        found = ask(self._cursor, "schema", name=schema)
        if not found or not found[0][1]:
            where = f"the schema {schema!r}" if schema else "the first schema of the search path"
            problem = "this user may not create tables in" if found else "the database lacks"
            raise InputError(f"Cannot create the table {name!r}: {problem} {where}.")
        return TableName(found[0][0], name)

    def ids(self, table: TableName, exists: bool) -> list[TableId]:
        [(database,)] = ask(self._cursor, "database_id")
        family = ask(self._cursor, "family", table=table.quoted) if exists else []
        return [TableId(database, name) for name in [(table.schema, table.name), *family]]

    def type_of(self, column: DraftColumn) -> str:
        _check_length(column.name)
        # Another database may lack the source's enum. The note may be from anyone's Parquet file,
        # so it goes into a statement only as the name of a type.
        native = column.native
        if native and ask(self._cursor, "is_type", name=native) == [(True,)]:
            return native
        return _type_for(column.type)

    def clear(self, table: TableName) -> None:
        self.execute(f"truncate {table.quoted}")

    def reshape(self, table: TableName, old: Existing, types: Mapping[str, str]) -> None:
        """In place, since a new table would have no grants, and views would block the drop."""
        changes = [f"drop column {identifier(name)}" for name in old.types if name not in types]
        for name, type in types.items():
            if name not in old.types:
                changes.append(f"add column {identifier(name)} {type}")
            elif old.types[name] != type:
                changes.append(f"alter column {identifier(name)} type {type} using null")
        self.execute(f"alter table {table.quoted} {', '.join(changes)}")

    def insert(self, table: TableName, rows: DraftRows) -> None:
        types = column_types(self._cursor, table)
        cells = self.engine.view(
            "io/write/postgresql_cells",
            rows=rows.rowset,
            own={column.cell: _type_for(column.type) for column in rows.columns},
            types={column.cell: types[column.name].base for column in rows.columns},
        )
        statement = f"copy {table.quoted} ({column_list(rows)}) from stdin (format csv)"
        with self._cursor.copy(statement) as copy, batch_reader(self.engine, cells) as batches:
            for batch in batches:
                # Arrow quotes all text, so only a null is an empty field.
                lines = pa.BufferOutputStream()
                csv.write_csv(batch, lines, csv.WriteOptions(include_header=False))
                copy.write(memoryview(lines.getvalue()))


def _type_for(type: DuckDBPyType) -> str:
    if type.id == "decimal":
        return str(type).replace("DECIMAL", "numeric")
    if type.id == "list" and (item := _type_for(dict(type.children)["child"])) != "jsonb":  # type: ignore[arg-type]
        return "jsonb" if item.endswith("[]") or item == "bytea" else f"{item}[]"
    return "json" if str(type) == "JSON" else _TYPES.get(type.id, "text")


def _check_length(name: str) -> None:
    if len(name.encode()) > _LONGEST_NAME:
        raise InputError(f"{name!r} is longer than PostgreSQL's {_LONGEST_NAME} bytes. Rename it.")
