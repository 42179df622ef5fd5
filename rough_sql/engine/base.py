"""What every stage may ask of a SQL engine."""

import copy
import itertools
import shutil
import sys
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rough_sql.engine import templates
from rough_sql.engine.folders import own_folder
from rough_sql.engine.progress import Progress
from rough_sql.engine.shards import WHOLE, Shards, ShardWork
from rough_sql.errors import InputError
from rough_sql.options import RunOptions
from rough_sql.secrets import hidden

if TYPE_CHECKING:
    import polars as pl

Row = tuple[Any, ...]


class Engine(ABC):
    """Runs templates. A rowset is the text that may follow `from`: a table's name or a subquery."""

    query_errors: tuple[type[Exception], ...]
    """What the engine raises for SQL that is wrong, as a user's may be, or for a damaged file."""
    memory: int
    """Bytes that one query may use; stages size their chunks from it."""
    shard_rows = sys.maxsize
    """The most rows, or profiles, that are worked on at once."""
    workers = 1
    """How many shards are worked on at the same time."""
    joins_per_query = 72
    """Each join reserves some memory, however small its table, so long chains of them are split."""

    def __init__(self, options: RunOptions) -> None:
        self.options = options
        self.progress = Progress(
            sys.stderr.isatty() if options.progress is None else options.progress
        )
        self._serial = itertools.count(1)
        self._tables: list[str] = []
        self._root: Self | None = None
        self._made_here: list[str] = []
        self._abandoned: list[list[str]] = []
        """The tables of each branch that nothing refers to any more."""
        self._cleanup = ExitStack()
        self.close = weakref.finalize(self, self._cleanup.close)
        try:
            self.folder = self._cleanup.enter_context(own_folder(options.temp_dir))
        except OSError as error:
            raise InputError(
                f"Cannot make a work folder: {error}. Name a writable folder with --temp-dir."
            ) from error

    @property
    def root(self) -> Self:
        """The engine that this is a branch of, or else itself."""
        return self._root or self

    def branch(self) -> Self:
        """The same engine for one task. The tables that it makes last only as long as it does.

        A task's result and its lazy frames hold the branch. A task inside another shares it.
        """
        if self._root:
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
        self._append(table, self.render(template, **parameters))
        return table

    def replace(self, table: str, template: str, /, **parameters: Any) -> None:
        """Put a template's result in place of a table's rows. The template may read the table."""
        self._replace(table, self.render(template, **parameters))

    def store(self, rowset: str) -> str:
        """A view as a table. A table is returned as it is."""
        if rowset in self._tables:
            return rowset
        return self._new_table("stored", f"select * from {rowset}")

    def new_file(self, name: str) -> Path:
        """A path in the work folder that nothing else has."""
        return self.folder / f"{next(self._serial)}-{name}"

    def store_file(self, path: Path) -> str:
        """A Parquet file in the work folder as a table. The file is used up."""
        table = self.store(self.read(path))
        path.unlink()
        return table

    def row_shards(self, rows: int) -> Shards:
        return Shards.by_row(rows, self.shard_rows)

    def spread(self, rowset: str, rows: int, columns: int) -> tuple[str, Shards]:
        """A source's rows where the workers can read them, and the way in which they are cut."""
        return rowset, WHOLE

    def map(self, shards: Shards, work: ShardWork, into: Sequence[Shards]) -> list[str]:
        """Run `work` on each shard, and store its rowsets as tables that are cut as `into` says.

        Inside `work`, the name of a table that is cut into `shards` stands for the one shard. It
        may read ordinary tables too, but none that is cut in another way. Outside, every name
        stands for its whole table. The tables that `work` makes are dropped, and it must change
        nothing else, since it may be pickled and run on another machine.

        A row goes to the shard that its column `shard` names. Without that column it stays in its
        own, or is gathered with the others if the table is WHOLE.
        """
        if shards.is_whole and all(cut.is_whole for cut in into):
            with self.scratch() as kept:
                kept += map(self.store, work(0))
            return kept
        return self._map(shards, work, into)

    def create_each(self, shards: Shards, template: str, /, **parameters: Any) -> str:
        """As `create`, shard by shard."""
        if shards.is_whole:
            return self.create(template, **parameters)
        view = self.view(template, **parameters)
        return self.map(shards, lambda _: [view], [shards])[0]

    def append_each(self, shards: Shards, table: str, template: str, /, **parameters: Any) -> None:
        """As `append`, shard by shard. The shards must be a source's, as `spread` gave them."""
        assert shards.is_whole
        self.append(table, template, **parameters)

    def replace_each(self, shards: Shards, table: str, template: str, /, **parameters: Any) -> None:
        """As `replace`, in the same way."""
        assert shards.is_whole
        self.replace(table, template, **parameters)

    def grouped(self, shards: Shards, rowset: str, by: Sequence[str]) -> str:
        """A rowset's rows, moved among its shards so that those with equal keys are in one."""
        if shards.is_whole:
            return rowset
        return self.create_each(shards, "engine/grouped", rowset=rowset, key=by, count=shards.count)

    def gather(self, shards: Shards, template: str, /, **parameters: Any) -> str:
        """A template's few rows from each shard, as one rowset."""
        view = self.view(template, **parameters)
        return view if shards.is_whole else self.map(shards, lambda _: [view], [WHOLE])[0]

    def fetch_each(self, shards: Shards, template: str, /, **parameters: Any) -> list[Row]:
        """As `fetch`, with each shard's rows after those of the one before."""
        if shards.is_whole:
            return self.fetch(template, **parameters)
        with self.scratch():
            return self.fetch("engine/copy", rowset=self.gather(shards, template, **parameters))

    def fetch_sums(self, shards: Shards, template: str, /, **parameters: Any) -> list[int]:
        """A template's one row of counts, added up over the shards."""
        found = self.fetch_each(shards, template, **parameters)
        return [int(sum(counts)) for counts in zip(*found, strict=True)]

    def fetch(self, template: str, /, **parameters: Any) -> list[Row]:
        """A template's rows, in Python. Only for summaries and bounded samples."""
        return self._fetch(self.render(template, **parameters))

    def count(self, rowset: str) -> int:
        return int(self._fetch(f"select count(*) from {rowset}")[0][0])

    def count_each(self, shards: Shards, rowset: str) -> int:
        """As `count`, for a view of tables that have shards."""
        return self.fetch_sums(shards, "engine/count", rowset=rowset)[0]

    def free_space(self) -> int:
        """Bytes left on the disk that takes large tables."""
        return shutil.disk_usage(self.folder).free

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

    def joined_frame(self, rowsets: Sequence[str], names: Sequence[str] | None) -> "pl.LazyFrame":
        """Rowsets as one frame, one after another."""
        import polars as pl

        return pl.concat([self.frame(rowset, names) for rowset in rowsets], parallel=False)

    def _new_table(self, stem: str, query: str) -> str:
        table = f"{stem}_{next(self._serial)}"
        self._create(table, query)
        return self._adopt(table)

    def _adopt(self, table: str) -> str:
        self._tables.append(table)
        self._made_here.append(table)
        return table

    def _show(self, statement: str) -> None:
        if self.options.show_sql:
            print(f"{hidden(statement)};\n", file=sys.stderr)

    @abstractmethod
    def frame(self, rowset: str, names: Sequence[str] | None = None) -> "pl.LazyFrame":
        """A rowset as a lazy frame, which keeps the engine alive. `names` renames its columns."""

    @abstractmethod
    def read(self, path: Path) -> str:
        """A Parquet file in the work folder, as a rowset."""

    @abstractmethod
    def _map(self, shards: Shards, work: ShardWork, into: Sequence[Shards]) -> list[str]: ...

    @abstractmethod
    def _create(self, table: str, query: str) -> None: ...

    @abstractmethod
    def _append(self, table: str, query: str) -> None: ...

    @abstractmethod
    def _replace(self, table: str, query: str) -> None: ...

    @abstractmethod
    def _fetch(self, query: str) -> list[Row]: ...

    @abstractmethod
    def _drop(self, table: str) -> None: ...
