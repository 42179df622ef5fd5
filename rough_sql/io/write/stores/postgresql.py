"""Writing a table in PostgreSQL."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from duckdb.sqltypes import DuckDBPyType

from rough_sql.engine import Engine
from rough_sql.engine.templates import identifier, literal
from rough_sql.errors import InputError
from rough_sql.io.places import Output, TableId
from rough_sql.io.stores.adbc import connect, cursor_of
from rough_sql.io.stores.postgresql import ask, column_types, table_names
from rough_sql.io.stores.tables import MARK, TableName
from rough_sql.io.write.arrow import batch_reader
from rough_sql.io.write.stores.database import Database, Existing, column_list, definitions
from rough_sql.io.write.stores.draft import Column, Rows, sending_engine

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
_BINARY_TYPES = {
    **{"boolean": "BOOLEAN", "smallint": "SMALLINT", "integer": "INTEGER", "bigint": "BIGINT"},
    **{"real": "FLOAT", "double precision": "DOUBLE", "bytea": "BLOB"},
    **{"text": "VARCHAR", "character varying": "VARCHAR"},
}
"""The types that the driver writes as they are, and the engine's names. Others go as text."""
_PARKED = "rough_sql_rows"


@contextmanager
def open_store(output: Output) -> Iterator["PostgreSQL"]:
    with (
        connect(output) as connection,
        cursor_of(connection, f"write to {output}") as cursor,
        sending_engine(output) as engine,
    ):
        yield PostgreSQL(engine, cursor)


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

    def type_of(self, column: Column) -> str:
        _check_length(column.name)
        # Another database may lack the source's enum. The note may be from anyone's Parquet file,
        # so it goes into a statement only as the name of a type.
        native = column.native
        if native and ask(self._cursor, "is_type", name=native) == [(True,)]:
            return native
        return _type_for(column.type)

    def create(self, table: TableName, types: Mapping[str, str], is_ours: bool) -> None:
        self.execute(f"create table {table.quoted} ({definitions(types)})")
        if is_ours:
            self.execute(f"comment on table {table.quoted} is {literal(MARK)}")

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

    def insert(self, table: TableName, rows: Rows) -> None:
        types = column_types(self._cursor, table)
        bases = [types[column.name].base for column in rows.columns]
        sent = [_sent(column) for column in rows.columns]
        if [_BINARY_TYPES.get(base) for base in bases] == [type for _, type in sent]:
            names = [column.name for column in rows.columns]
            self._copy(table.name, rows, names, mode="append", db_schema_name=table.schema)
            return
        # A binary copy converts nothing, so the rows wait in a temporary table. They then go
        # through text, which refuses 2.5 for an integer where a cast would round it.
        cells = [column.cell for column in rows.columns]
        self._copy(_PARKED, rows, cells, temporary=True)
        casts = (
            cell if _BINARY_TYPES.get(base) == type else f"cast(cast({cell} as text) as {base})"
            for cell, base, (_, type) in zip(cells, bases, sent, strict=True)
        )
        self.execute(
            f"insert into {table.quoted} ({column_list(rows)}) overriding system value "
            f"select {', '.join(casts)} from pg_temp.{_PARKED}"
        )
        self.execute(f"drop table pg_temp.{_PARKED}")

    def _copy(self, table: str, rows: Rows, names: list[str], **options: object) -> None:
        cells = ", ".join(f"cast({cell} as {type})" for cell, type in map(_sent, rows.columns))
        with batch_reader(self.engine, f"(select {cells} from {rows.rowset})", names) as reader:
            self._cursor.adbc_ingest(table, reader, **options)


def _type_for(type: DuckDBPyType) -> str:
    if type.id == "decimal":
        return str(type).replace("DECIMAL", "numeric")
    if type.id == "list" and (item := _type_for(dict(type.children)["child"])) != "jsonb":  # type: ignore[arg-type]
        return "jsonb" if item.endswith("[]") or item == "bytea" else f"{item}[]"
    return "json" if str(type) == "JSON" else _TYPES.get(type.id, "text")


def _sent(column: Column) -> tuple[str, str]:
    """A column's cells, and the engine's type in which the driver gets them."""
    type = _type_for(column.type)
    if type == "jsonb":
        return f"to_json({column.cell})", "VARCHAR"
    if type.startswith(("date", "timestamp")) and not type.endswith("[]"):
        spelt = f"regexp_replace(cast({column.cell} as string), ' \\(BC\\)(.*)', '\\1 BC')"
        return spelt, "VARCHAR"
    return column.cell, "VARCHAR[]" if type.endswith("[]") else _BINARY_TYPES.get(type, "VARCHAR")


def _check_length(name: str) -> None:
    if len(name.encode()) > _LONGEST_NAME:
        raise InputError(f"{name!r} is longer than PostgreSQL's {_LONGEST_NAME} bytes. Rename it.")
