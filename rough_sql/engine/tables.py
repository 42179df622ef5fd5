"""Making tables from templates, and reading them."""

import copy
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rough_sql.engine import templates
from rough_sql.engine.connection import SESSION, Connection
from rough_sql.engine.files import check_unchanged
from rough_sql.engine.scans import parquet_scan
from rough_sql.engine.shards import Row
from rough_sql.engine.templates import literal
from rough_sql.options import RunOptions

if TYPE_CHECKING:
    import polars as pl


class Tables(Connection):
    """A rowset is the text that may follow `from`: a table's name or a subquery."""

    def __init__(self, options: RunOptions) -> None:
        super().__init__(options)
        self._tables: list[str] = []
        self._root: Self | None = None
        self._made_here: list[str] = []
        self._abandoned: list[list[str]] = []
        """The tables of each branch that nothing refers to any more."""

    @property
    def root(self) -> Self:
        """The engine that this is a branch of, or else itself."""
        return self._root or self

    def branch(self) -> Self:
        """The same engine for one task. The tables that it makes last only as long as it does.

        A task's result and its lazy frames hold the branch. A task inside another shares it.
        """
        # A resumed job writes its earlier steps' outputs again, from their saved tables.
        if self._root or self.journal:
            return self
        # Not in the finalizer, which may run in any thread and in the middle of a query.
        while self._abandoned:
            self.drop(*(table for table in self._abandoned.pop() if table in self._tables))
        branch = copy.copy(self)
        branch._root, branch._made_here = self, []
        weakref.finalize(branch, self._abandoned.append, branch._made_here)
        return branch

    def view(self, template: str, /, **parameters: Any) -> str:
        """A template as a subquery. Nothing runs until another query reads it."""
        return f"(\n{self.render(template, **parameters)}\n)"

    def create(self, template: str, /, **parameters: Any) -> str:
        """Store a template's result, and return the new table's name."""
        return self._new_table(Path(template).name, self.render(template, **parameters))

    def append(self, table: str | None, template: str, /, **parameters: Any) -> str:
        """Add a template's result to a table, or start one. Returns the table's name."""
        if table is None:
            return self.create(template, **parameters)
        self._step(f"insert into {table}\n{self.render(template, **parameters)}", table)
        return table

    def replace(self, table: str, template: str, /, **parameters: Any) -> None:
        """Put a template's result in place of a table's rows. The template may read the table."""
        query = self.render(template, **parameters)
        self._step(f"create or replace table {table} as\n{query}", table)

    def store(self, rowset: str) -> str:
        """A view as a table. A table is returned as it is."""
        if rowset in self._tables:
            return rowset
        return self._new_table("stored", f"select * from {rowset}")

    def read(self, path: Path) -> str:
        """A Parquet file in the work folder, as a rowset."""
        return parquet_scan(path)

    def store_file(self, path: Path) -> str:
        """A Parquet file in the work folder as a table. The file is used up."""
        if not self.journal:
            table = self.store(self.read(path))
            path.unlink()
            return table
        # A resumed job has another folder, so the statement must not name it. The file stays,
        # since a statement that is replayed now may have to run later.
        view = f"file_{next(self._serial)}"
        self.connection.execute(f"create view {view} as from {parquet_scan(path)}")
        return self.store(view)

    def fetch(self, template: str, /, **parameters: Any) -> list[Row]:
        """A template's rows, in Python. Only for summaries and bounded samples."""
        return self._step(self.render(template, **parameters))

    def count(self, rowset: str) -> int:
        return int(self._step(f"select count(*) from {rowset}")[0][0])

    def constants(self, columns: Mapping[str, str], rows: Sequence[Sequence[object]]) -> str:
        """A few rows from Python as a view. `columns` maps each name to its SQL type."""
        return self.view("engine/constants", columns=columns, rows=rows)

    def empty(self, columns: Mapping[str, str]) -> str:
        """A table with no rows, to append to."""
        return self.store(self.constants(columns, []))

    def drop(self, *tables: str) -> None:
        for table in tables:
            self._tables.remove(table)
            self._drop(table)

    @contextmanager
    def scratch(self) -> Iterator[list[str]]:
        """Drop the tables made inside the block when it ends, but for those put in the list."""
        before, kept = set(self._tables), list[str]()
        yield kept
        self.drop(*(t for t in self._tables if t not in before and t not in kept))

    def render(self, template: str, /, **parameters: Any) -> str:
        return templates.render(template, parameters)

    def frame(self, rowset: str, names: Sequence[str] | None = None) -> "pl.LazyFrame":
        """A rowset as a lazy frame, which keeps the engine alive. `names` renames its columns."""
        from rough_sql.engine.lazy import guarded

        self._catch_up()
        watched = self._watched_in(rowset)
        stamps = watched.stamps if watched else {}
        check_unchanged(stamps)
        with self.resource_errors():
            cursor = self.connection.cursor()
        cursor.execute(SESSION)
        frame = guarded(cursor.sql(f"select * from {rowset}").pl(lazy=True), self, stamps)
        if names is None:
            return frame
        return frame.rename(dict(zip(frame.collect_schema().names(), names, strict=True)))

    def joined_frame(self, rowsets: Sequence[str], names: Sequence[str] | None) -> "pl.LazyFrame":
        """Rowsets as one frame, one after another."""
        import polars as pl

        return pl.concat([self.frame(rowset, names) for rowset in rowsets], parallel=False)

    @contextmanager
    def concatenated(self, rowsets: Sequence[str]) -> Iterator[str]:
        """Rowsets as one, one after another."""
        self._catch_up()
        if len(rowsets) == 1:
            yield rowsets[0]
            return
        # A union of sorted parts would be sorted all at once, so each goes to disk first.
        parts = [self.folder / f"part_{next(self._serial)}.parquet" for _ in rowsets]
        for done, (rowset, part) in enumerate(zip(rowsets, parts, strict=True), start=1):
            self.execute(f"copy (select * from {rowset}) to {literal(part)} ({self.as_parquet})")
            self.progress.advance(done / (len(parts) + 1))
        yield parquet_scan(*parts)
        for part in parts:
            part.unlink()

    def _new_table(self, stem: str, query: str) -> str:
        table = f"{stem}_{next(self._serial)}"
        self._step(f"create table {table} as\n{query}", table)
        return self._adopt(table)

    def _adopt(self, table: str) -> str:
        self._tables.append(table)
        self._made_here.append(table)
        return table

    def _drop(self, table: str) -> None:
        self._step(f"drop table {table}", table)
