"""The rules by which a database's table is created, replaced or appended to."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rough_sql.engine import Engine
from rough_sql.engine.templates import identifier, literal
from rough_sql.errors import InputError
from rough_sql.io.places import Input, Output, TableId
from rough_sql.io.stores.tables import MARK, TableName, find_table, name_parts
from rough_sql.io.write.stores.draft import DraftColumn, DraftRows, read_draft
from rough_sql.wording import listed


class Existing(NamedTuple):
    types: Mapping[str, str]
    is_ours: bool
    is_table: bool = True


class Database(ABC):
    """A `Store`. All that it writes is in one transaction, which ends with `commit`."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        """It reads the drafts."""
        self._has_begun = False

    def check(self, output: Output, inputs: Sequence[Input]) -> TableId:
        table, old = self._find(output)
        own, *related = self.ids(table, exists=old is not None)
        if {own, *related} & set(inputs):
            raise InputError(f"The source reads {output.name}. Choose another --out-table.")
        if old:
            check_replaceable(output, old.is_ours)
        return own

    def write(self, output: Output, draft: Path) -> None:
        if not self._has_begun:
            self.begin()
            self._has_begun = True
        rows = read_draft(self.engine, draft, output.kind)
        table, old = self._find(output)
        types = {column.name: self.type_of(column) for column in rows.columns}
        if not old:
            # A table that grows holds rows that no run could write again.
            self.create(table, types, is_ours=output.if_exists != "append")
        elif output.if_exists == "append":
            if new := [name for name in types if name not in old.types]:
                raise InputError(f"Cannot append to {output.name}: it lacks {listed(new)}.")
        else:
            check_replaceable(output, old.is_ours)
            self.clear(table)
            # Someone else's table keeps the types that they chose.
            wanted = types if old.is_ours else {n: old.types.get(n, t) for n, t in types.items()}
            if wanted != old.types:
                self.reshape(table, old, wanted)
        self.insert(table, rows)

    def commit(self) -> None:
        self.execute("commit")

    def begin(self) -> None:
        self.execute("begin")

    def create(self, table: TableName, types: Mapping[str, str], is_ours: bool) -> None:
        self.execute(f"create table {table.quoted} ({definitions(types)})")
        if is_ours:
            self.execute(f"comment on table {table.quoted} is {literal(MARK)}")

    def clear(self, table: TableName) -> None:
        """The table itself stays, and with it its indexes, grants and views."""
        self.execute(f"delete from {table.quoted}")

    def reshape(self, table: TableName, old: Existing, types: Mapping[str, str]) -> None:
        self.execute(f"drop table {table.quoted}")
        self.create(table, types, old.is_ours)

    def _find(self, output: Output) -> tuple[TableName, Existing | None]:
        if table := find_table(self.tables(), output.table):
            old = self.describe(table)
            if not old.is_table:
                raise InputError(f"{output.table!r} in {output} is a view. Name a table.")
            return table, old
        *schema, name = name_parts(output.table) or [""]
        if schema[1:] or not name:
            raise InputError(f"--out-table must be NAME or SCHEMA.NAME, not {output.table!r}.")
        return self.new_name(schema[0] if schema else None, name), None

    @abstractmethod
    def execute(self, statement: str) -> object: ...

    @abstractmethod
    def tables(self) -> list[TableName]: ...

    @abstractmethod
    def describe(self, table: TableName) -> Existing: ...

    @abstractmethod
    def new_name(self, schema: str | None, name: str) -> TableName:
        """Where a new table would go. Refuses one that could not be made."""

    @abstractmethod
    def ids(self, table: TableName, exists: bool) -> list[TableId]:
        """The table's own, and then those of any tables that share its rows."""

    @abstractmethod
    def type_of(self, column: DraftColumn) -> str:
        """The type for a new column, spelt as `describe` would spell it."""

    @abstractmethod
    def insert(self, table: TableName, rows: DraftRows) -> None: ...


def check_replaceable(output: Output, is_ours: bool) -> None:
    if not is_ours and not output.if_exists:
        raise InputError(
            f"Cannot replace {output.name}, which rough-sql did not make to be replaced. "
            "Choose another name, or pass --if-exists replace or --if-exists append."
        )


def definitions(types: Mapping[str, str]) -> str:
    return ", ".join(f"{identifier(name)} {type}" for name, type in types.items())


def column_list(rows: DraftRows) -> str:
    return ", ".join(identifier(column.name) for column in rows.columns)
