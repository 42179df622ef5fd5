"""Writing a table in a DuckDB file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from rough_sql.engine import Engine
from rough_sql.engine.templates import identifier, literal
from rough_sql.errors import InputError, cause
from rough_sql.io.database import attach_when_free, table_names, writing_settings
from rough_sql.io.places import Output, TableId, file_table
from rough_sql.io.stores.tables import MARK, TableName
from rough_sql.io.types.substitutes import for_duckdb_1_0, replaced
from rough_sql.io.write.stores.database import Database, Existing, column_list
from rough_sql.io.write.stores.draft import DraftColumn, DraftRows, sending_engine


@contextmanager
def open_store(output: Output) -> Iterator["DuckDB"]:
    with sending_engine(output) as engine:
        try:
            yield DuckDB(engine, Path(output))
        except duckdb.InterruptException:
            raise
        except duckdb.Error as error:
            raise InputError(f"Cannot write to {output}: {cause(error)}") from error


class DuckDB(Database):
    def __init__(self, engine: Engine, path: Path) -> None:
        super().__init__(engine)
        self._path, self._is_new = path, not path.exists()
        if not self._is_new:  # Checking makes no file.
            self._attach()

    def _attach(self) -> None:
        attach_when_free(self.engine, self._path, writing_settings(self._path))
        self.execute("use results")

    def execute(self, statement: str) -> None:
        self.engine.execute(statement)

    def begin(self) -> None:
        if self._is_new:
            self._attach()
        super().begin()

    def tables(self) -> list[TableName]:
        return table_names(self.engine, "results")

    def describe(self, table: TableName) -> Existing:
        comments = self.engine.execute(
            "select comment from duckdb_tables() where database_name = 'results' "
            f"and schema_name = {literal(table.schema)} and table_name = {literal(table.name)}"
        )
        types = self.engine.types(table.quoted)
        return Existing(types, any(MARK in (text or "") for (text,) in comments), bool(comments))

    def new_name(self, schema: str | None, name: str) -> TableName:
        return TableName(schema or "main", name)

    def ids(self, table: TableName, exists: bool) -> list[TableId]:
        return [file_table(self._path, table.schema, table.name)]

    def type_of(self, column: DraftColumn) -> str:
        type = column.type
        with suppress(duckdb.Error):  # The note may be from anyone's Parquet file.
            type = duckdb.sqltype(column.native) if column.native else type
        # Text holds exactly what a file in the oldest format cannot.
        return str(replaced(type, lambda id: for_duckdb_1_0(id) and "varchar"))

    def create(self, table: TableName, types: Mapping[str, str], is_ours: bool) -> None:
        self.execute(f"create schema if not exists {identifier(table.schema)}")
        super().create(table, types, is_ours)

    def insert(self, table: TableName, rows: DraftRows) -> None:
        types = self.describe(table).types
        for column in rows.columns:
            own, other = column.type, types[column.name]
            # A cast would round 2.5 for an integer.
            if other != self.type_of(column) and self.engine.fetch(
                "io/read/changed_by_cast",
                rows=rows.rowset,
                cell=column.cell,
                own_type=own,
                common_type=other,
            ):
                raise InputError(
                    f"Column {column.name!r} of {table} is {other}, which cannot hold all of the "
                    f"new cells. Alter it to {own}."
                )
        self.execute(f"insert into {table.quoted} ({column_list(rows)}) from {rows.rowset}")
