"""Writing a table in an SQLite file."""

import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.places import Output, TableId, file_table
from rough_sql.io.stores.sqlite import BATCH_CELLS, column_types, connect, table_names
from rough_sql.io.stores.tables import MARK, TableName
from rough_sql.io.types import DOUBLE_DIGITS
from rough_sql.io.write.stores.database import Database, Existing, column_list, definitions
from rough_sql.io.write.stores.draft import DraftColumn, DraftRows, sending_engine

_INTEGERS = ("tinyint", "smallint", "integer", "bigint", "utinyint", "usmallint", "uinteger")
_AS_THEY_ARE = {
    **dict.fromkeys(_INTEGERS, "INTEGER"),
    **{"float": "REAL", "double": "REAL", "boolean": "BOOLEAN", "blob": "BLOB"},
}
"""Cells of any other type are sent as text."""


@contextmanager
def open_store(output: Output) -> Iterator["SQLite"]:
    with sending_engine(output) as engine, ExitStack() as cleanup:
        yield SQLite(engine, output, cleanup)


class SQLite(Database):
    def __init__(self, engine: Engine, output: Output, cleanup: ExitStack) -> None:
        super().__init__(engine)
        self._path, self._output, self._cleanup = Path(output), output, cleanup
        # Checking makes no file.
        self._connection = self._connect(self._path if self._path.exists() else None)

    def _connect(self, path: Path | None) -> sqlite3.Connection:
        wait, action = self._output.options.wait, f"write to {self._output}"
        return self._cleanup.enter_context(connect(path, "rwc", wait, action))

    def execute(self, statement: str) -> None:
        self._connection.execute(statement)

    def begin(self) -> None:
        self._connection = self._connect(self._path)
        self.execute("begin immediate")

    def tables(self) -> list[TableName]:
        return table_names(self._connection)

    def describe(self, table: TableName) -> Existing:
        [(kind, definition)] = self._connection.execute(
            "select type, sql from sqlite_master where name = ? and type != 'trigger'", [table.name]
        )
        types = column_types(self._connection, table.name)
        return Existing(types, MARK in definition, kind == "table")

    def new_name(self, schema: str | None, name: str) -> TableName:
        if schema not in (None, "main"):
            raise InputError(f"SQLite has no schema {schema!r}. Put a name with a dot in quotes.")
        return TableName("main", name)

    def ids(self, table: TableName, exists: bool) -> list[TableId]:
        return [file_table(self._path, table.schema, table.name)]

    def type_of(self, column: DraftColumn) -> str:
        # The note may be from anyone's Parquet file. ANY means no type only in a strict table.
        if column.native is not None and re.fullmatch(r"[\w ]*(\([\d, ]+\))?", column.native):
            return "" if column.native == "ANY" else column.native
        type = str(column.type)
        digits = re.fullmatch(r"DECIMAL\((\d+),\d+\)", type)
        # SQLite would store a longer decimal as a rounded double.
        if (digits and int(digits[1]) <= DOUBLE_DIGITS) or type in ("DATE", "TIMESTAMP"):
            return type
        return _AS_THEY_ARE.get(column.type.id, "TEXT")

    def create(self, table: TableName, types: Mapping[str, str], is_ours: bool) -> None:
        # SQLite keeps the statement's text, with any comment inside it.
        mark = f"/* {MARK} */ " if is_ours else ""
        self.execute(f"create table {table.quoted} ({mark}{definitions(types)})")

    def insert(self, table: TableName, rows: DraftRows) -> None:
        places = ", ".join("?" * len(rows.columns))
        insert = f"insert into {table.quoted} ({column_list(rows)}) values ({places})"
        cells = ", ".join(map(_sent, rows.columns))
        found = self.engine.connection.execute(f"select {cells} from {rows.rowset}")
        while batch := found.fetchmany(BATCH_CELLS // len(rows.columns)):
            self._connection.executemany(insert, batch)


def _sent(column: DraftColumn) -> str:
    if column.type.id in _AS_THEY_ARE:
        return column.cell
    if column.type.id in ("list", "struct", "map"):
        return f"to_json({column.cell})"
    # SQLite's date functions need an offset's minutes.
    minutes = " || ':00'" if column.type.id == "timestamp with time zone" else ""
    return f"cast({column.cell} as string){minutes}"
