"""The DuckDB engine."""

import itertools
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Self

import duckdb

from rough_sql.engine.base import Engine, Row
from rough_sql.engine.files import check_unchanged
from rough_sql.engine.hints import Hints
from rough_sql.engine.journal import Journal
from rough_sql.engine.scans import parquet_scan
from rough_sql.engine.shard_files import ShardFiles, Types, Written, bytes_in, flush, write_shards
from rough_sql.engine.shards import Shards, ShardWork
from rough_sql.engine.signals import interruptible
from rough_sql.engine.templates import literal
from rough_sql.engine.watched import WatchedView
from rough_sql.errors import InputError, ResourceError
from rough_sql.options import RunOptions
from rough_sql.wording import parse_size, size

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

MIN_MEMORY = 32_000_000
_BYTES_PER_THREAD = 100_000_000
_BYTES_PER_JOIN = 8_000_000
_BYTES_PER_SHARD_ROW = 900
# A larger shard keeps more threads busy, but its join costs more for each row.
_SHARD_ROWS_PER_THREAD = 2**19
_CHUNKS_PER_SHARD = 4
_BATCH_ROWS = 61_440
# Each thread holds a few of them, and copies of those, while it reads or writes Parquet.
_ROW_GROUPS_IN_MEMORY = 32
_TASK_SERIALS = 10**9
"""Above the number of any table outside a task."""
_SESSION = "set enable_progress_bar = false; set TimeZone = 'UTC'; use work"


def rows_per_shard(options: RunOptions, memory: int, threads: int) -> int:
    fitting = min(memory // _BYTES_PER_SHARD_ROW, _SHARD_ROWS_PER_THREAD * max(threads, 2))
    return _CHUNKS_PER_SHARD * (options.chunk_size or 0) or fitting


class DuckDBEngine(Engine):
    query_errors = (duckdb.Error,)
    journal: Journal | None = None
    watched: WatchedView | None = None

    def __init__(self, options: RunOptions, *, in_task: bool = False) -> None:
        super().__init__(options)
        if in_task:
            self._serial = itertools.count(_TASK_SERIALS)
        config: dict[str, str | bool | int | float | list[str]] = {
            "temp_directory": str(self.folder / "spill"),
            "autoinstall_known_extensions": False,
            "parquet_metadata_cache": True,
            "enable_external_file_cache": False,
            "perfect_ht_threshold": 16,  # Pairs of patterns are then counted in an array.
            "checkpoint_threshold": "1TB",  # A checkpoint would compress tables that soon go.
            "max_expression_depth": 100_000,
        }
        self.connection = duckdb.connect(config=config)
        self._cleanup.callback(self.connection.close)
        # Threads share out a table by row groups, and the default one is larger than many tables.
        self.connection.execute("attach ':memory:' as work (row_group_size 32768)")
        self.connection.execute(_SESSION)
        self._hints = Hints(self.connection)
        self._sharded: dict[str, ShardFiles] = {}
        self._shard_bytes: dict[Path, int] = {}
        """The size of each folder of shards, which counts as spill."""
        self._limit_resources()

    def _limit_resources(self) -> None:
        if self.options.memory_limit is not None:
            self.memory = parse_size("--memory-limit", self.options.memory_limit, MIN_MEMORY)
        else:
            # DuckDB's own default is 80% of the machine or container, and it does not count
            # all that it allocates. This makes it half.
            default = self.connection.execute("select current_setting('memory_limit')").fetchall()
            self.memory = parse_size("memory", default[0][0]) * 5 // 8
        # A tenth is held back for what DuckDB allocates without counting it.
        self.connection.execute(f"set memory_limit = '{self.memory * 9 // 10}B'")
        [(cores,)] = self.connection.execute("select current_setting('threads')").fetchall()
        most_threads = max(self.memory // _BYTES_PER_THREAD, 1)
        threads = min(self.options.threads or cores, most_threads)
        self.connection.execute(f"set threads = {threads}")
        joins = self.memory // threads // _BYTES_PER_JOIN
        self.joins_per_query = min(max(joins, 6), self.joins_per_query)
        self.shard_rows = rows_per_shard(self.options, self.memory, threads)
        self._limit_spill()

    def _limit_spill(self) -> None:
        if self.options.max_spill is not None:
            cap = parse_size("--max-spill", self.options.max_spill)
            room = cap - sum(self._shard_bytes.values())
            if room < 0:
                raise self._too_much_spill()
            with self.resource_errors():
                self.connection.execute(f"set max_temp_directory_size = '{room}B'")

    def branch(self) -> Self:
        # A resumed job writes its earlier steps' outputs again, from their saved tables.
        return self if self.journal else super().branch()

    @property
    def as_parquet(self) -> str:
        """Settings for `copy`. By default a row group has a fixed number of rows, however long."""
        return f"format parquet, row_group_size_bytes '{self.memory // _ROW_GROUPS_IN_MEMORY}B'"

    def execute(self, statement: str) -> list[Row]:
        """Run one statement. Running out of memory or disk raises ResourceError."""
        with self._running(statement):
            return self.connection.execute(statement).fetchall()

    def types(self, rowset: str) -> Types:
        return {name: type for name, type, *_ in self.execute(f"describe from {rowset}")}

    def frame(self, rowset: str, names: Sequence[str] | None = None) -> "pl.LazyFrame":
        from rough_sql.engine.lazy import guarded

        self._catch_up()
        watched = self._watched_in(rowset)
        stamps = watched.stamps if watched else {}
        check_unchanged(stamps)
        with self.resource_errors():
            cursor = self.connection.cursor()
        cursor.execute(_SESSION)
        frame = guarded(cursor.sql(f"select * from {rowset}").pl(lazy=True), self, stamps)
        if names is None:
            return frame
        return frame.rename(dict(zip(frame.collect_schema().names(), names, strict=True)))

    def batches(self, rowset: str) -> Iterator["pa.RecordBatch"]:
        """Stream a rowset. No other statement may run until the last batch is taken."""
        statement = f"select * from {rowset}"
        with self._running(statement):
            yield from self.connection.sql(statement).to_arrow_reader(_BATCH_ROWS)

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

    @contextmanager
    def noting_files(self) -> Iterator[list[Path]]:
        """Yields a list, which gets the files that the block's queries read, as a view's may."""
        paths: list[Path] = []
        self.connection.execute("call enable_logging('FileSystem')")
        yield paths
        self.connection.execute("call disable_logging()")
        opened = self.connection.execute(self.render("engine/opened_files")).fetchall()
        self.connection.execute("call truncate_duckdb_logs()")
        found = (Path(name).expanduser().absolute() for (name,) in opened)
        paths += [path for path in found if not path.is_relative_to(self.folder)]

    def read(self, path: Path) -> str:
        return parquet_scan(path)

    def store_file(self, path: Path) -> str:
        if not self.journal:
            return super().store_file(path)
        # A resumed job has another folder, so the statement must not name it. The file stays,
        # since a statement that is replayed now may have to run later.
        view = f"file_{next(self._serial)}"
        self.connection.execute(f"create view {view} as from {parquet_scan(path)}")
        return self.store(view)

    def _map(self, shards: Shards, work: ShardWork, into: Sequence[Shards]) -> list[str]:
        folder = self.new_file("shards")
        if self.journal:
            folder = self.journal.folder_for(repr((folder.name, shards, into)))
        tasks = [folder / str(shard) for shard in range(shards.count)]
        outputs = [[task / str(number) for task in tasks] for number in range(len(into))]
        for shard, task in enumerate(tasks):
            with self.progress.portion(shard / len(tasks), (shard + 1) / len(tasks)):
                if not task.exists():
                    self._run_task(shards, shard, work, into, task)
                elif self.journal:
                    self.journal.reused += 1
            self._shard_bytes.update({made[shard]: bytes_in(made[shard]) for made in outputs})
            self._limit_spill()
        return list(map(self._sharded_table, map(ShardFiles, into, outputs)))

    def _run_task(
        self, shards: Shards, shard: int, work: ShardWork, into: Sequence[Shards], folder: Path
    ) -> None:
        """The folder appears whole, so a resumed job knows by it that the task is done."""
        draft = folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        with self.resource_errors():
            draft.mkdir(parents=True)
        with self._unrecorded(), self._narrowed(shards, shard), self.scratch():
            self.write_task(shards, shard, work, into, draft)
        if self.journal:
            flush(draft)
        draft.rename(folder)

    def write_task(
        self, shards: Shards, shard: int, work: ShardWork, into: Sequence[Shards], folder: Path
    ) -> list[Written]:
        outputs = enumerate(zip(work(shard), into, strict=True))
        with self.resource_errors():
            return [
                write_shards(self, rowset, folder / str(number), shard if cut == shards else 0)
                for number, (rowset, cut) in outputs
            ]

    @contextmanager
    def _unrecorded(self) -> Iterator[None]:
        """Leave no trace in the journal, nor in later tables' names: a resumed job skips this."""
        journal, serial = self.journal, self._serial
        if journal:
            journal.catch_up()
            self.journal, self._serial = None, itertools.count(_TASK_SERIALS)
        try:
            yield
        finally:
            self.journal, self._serial = journal, serial

    @contextmanager
    def _narrowed(self, shards: Shards, shard: int) -> Iterator[None]:
        """A temporary view hides the whole table, and only from this connection."""
        names = [name for name, files in self._sharded.items() if files.shards == shards]
        names = [] if shards.is_whole else names
        try:
            for name in names:
                self.execute(f"create temp view {name} as from {self._sharded[name].scan(shard)}")
            yield
        finally:
            for name in names:
                self.connection.execute(f"drop view if exists temp.{name}")

    def _sharded_table(self, files: ShardFiles) -> str:
        name = f"shards_{next(self._serial)}"
        with self.resource_errors():
            self.connection.execute(f"create view {name} as from {files.scan()}")
        self._sharded[name] = files
        if not files.shards.is_whole:
            return self._adopt(name)
        table = self.store(name)
        self._drop(name)
        return table

    def _create(self, table: str, query: str) -> None:
        self._step(f"create table {table} as\n{query}", table)

    def _append(self, table: str, query: str) -> None:
        self._step(f"insert into {table}\n{query}", table)

    def _replace(self, table: str, query: str) -> None:
        self._step(f"create or replace table {table} as\n{query}", table)

    def _fetch(self, query: str) -> list[Row]:
        return self._step(query)

    def _drop(self, table: str) -> None:
        files = self._sharded.pop(table, None)
        if files is None:
            self._step(f"drop table {table}", table)
        # Under a journal they stay, since a statement that is replayed now may have to run later.
        elif not self.journal:
            self.execute(f"drop view {table}")
            for folder in files.folders:
                shutil.rmtree(folder)
                del self._shard_bytes[folder]
            self._limit_spill()

    def _step(self, statement: str, table: str | None = None) -> list[Row]:
        return self.journal.run(statement, table) if self.journal else self.execute(statement)

    def _catch_up(self) -> None:
        if self.journal:
            self.journal.catch_up()

    @contextmanager
    def _running(self, statement: str) -> Iterator[None]:
        self._catch_up()
        self._show(statement)
        watched = self._watched_in(statement)
        with (
            self.resource_errors(),
            interruptible(self.connection.interrupt),
            watched.reading(self.connection) if watched else nullcontext(),
        ):
            self._hints.follow(statement)
            yield

    def _watched_in(self, sql: str) -> WatchedView | None:
        return self.watched if self.watched and self.watched.rowset in sql else None

    def _too_much_spill(self) -> ResourceError:
        return ResourceError(
            f"The job needs more spill space than it may use in {self.folder.parent}. "
            "Raise --max-spill or --memory-limit, or name a larger disk with --temp-dir."
        )

    @contextmanager
    def resource_errors(self) -> Iterator[None]:
        """Name the option to change when the block runs out of memory or of work space."""
        try:
            yield
        except duckdb.ConnectionException as error:
            raise InputError(
                "The table is closed, and its results with it. "
                "Collect or write them inside the `with` block, or load the table without one."
            ) from error
        except (duckdb.OperationalError, duckdb.FatalException, OSError) as error:
            message = str(error)
            if "max_temp_directory_size" in message:
                raise self._too_much_spill() from error
            if re.search("No space left|quota exceeded|File too large", message):
                raise ResourceError(
                    f"The disk is full ({message.splitlines()[0]}). "
                    "Free some space, or name a larger disk with --temp-dir."
                ) from error
            if isinstance(error, duckdb.OutOfMemoryException):
                raise ResourceError(
                    f"The job does not fit in {size(self.memory)} of memory. Raise --memory-limit."
                ) from error
            raise
