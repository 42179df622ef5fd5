"""A connection to DuckDB, with its work folder and its limits on memory and disk."""

import itertools
import re
import shutil
import sys
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from rough_sql.engine.folders import own_folder
from rough_sql.engine.hints import Hints
from rough_sql.engine.journal import Journal
from rough_sql.engine.progress import Progress
from rough_sql.engine.shard_files import Types
from rough_sql.engine.shards import Row
from rough_sql.engine.signals import interruptible
from rough_sql.engine.templates import render
from rough_sql.engine.watched import WatchedView
from rough_sql.errors import InputError, ResourceError
from rough_sql.options import RunOptions
from rough_sql.secrets import hidden
from rough_sql.wording import parse_size, size

if TYPE_CHECKING:
    import pyarrow as pa


MIN_MEMORY = 32_000_000
_BYTES_PER_THREAD = 100_000_000
_BYTES_PER_JOIN = 8_000_000
_BYTES_PER_SHARD_ROW = 450
# A larger shard keeps more threads busy, but its join costs more for each row.
_SHARD_ROWS_PER_THREAD = 2**19
_CHUNKS_PER_SHARD = 4
_BATCH_ROWS = 61_440
# Each thread holds a few of them, and copies of those, while it reads or writes Parquet.
_ROW_GROUPS_IN_MEMORY = 32
SESSION = "set enable_progress_bar = false; set TimeZone = 'UTC'; use work"
_TRACK_QUERIES = "set enable_progress_bar = true; set enable_progress_bar_print = false"


def rows_per_shard(options: RunOptions, memory: int, threads: int) -> int:
    fitting = min(memory // _BYTES_PER_SHARD_ROW, _SHARD_ROWS_PER_THREAD * max(threads, 2))
    return _CHUNKS_PER_SHARD * (options.chunk_size or 0) or fitting


class Connection:
    """Runs statements."""

    query_errors = (duckdb.Error,)
    """What is raised for SQL that is wrong, as a user's may be, or for a damaged file."""
    memory: int
    """Bytes that one query may use; stages size their chunks from it."""
    shard_rows: int
    """The most rows, or profiles, that are worked on at once."""
    joins_per_query = 72
    """Each join reserves some memory, however small its table, so long chains of them are split."""
    journal: Journal | None = None
    watched: WatchedView | None = None

    def __init__(self, options: RunOptions) -> None:
        self.options = options
        self.progress = Progress(
            sys.stderr.isatty() if options.progress is None else options.progress
        )
        self._serial = itertools.count(1)
        self._cleanup = ExitStack()
        self.close = weakref.finalize(self, self._cleanup.close)
        try:
            self.folder = self._cleanup.enter_context(own_folder(options.temp_dir))
        except OSError as error:
            raise InputError(
                f"Cannot make a work folder: {error}. Name a writable folder with --temp-dir."
            ) from error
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
        self.connection.execute("attach ':memory:' as work")
        self.connection.execute(SESSION)
        if self.progress.visible:
            self.connection.execute(_TRACK_QUERIES)
        self._hints = Hints(self.connection)
        self._shard_bytes: dict[Path, int] = {}
        """The size of each folder of shards, which counts as spill."""
        self._limit_resources()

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

    def batches(self, rowset: str) -> Iterator["pa.RecordBatch"]:
        """Stream a rowset. No other statement may run until the last batch is taken."""
        statement = f"select * from {rowset}"
        with self._running(statement):
            yield from self.connection.sql(statement).to_arrow_reader(_BATCH_ROWS)

    @contextmanager
    def noting_files(self) -> Iterator[list[Path]]:
        """Yields a list, which gets the files that the block's queries read, as a view's may."""
        paths: list[Path] = []
        self.connection.execute("call enable_logging('FileSystem')")
        yield paths
        self.connection.execute("call disable_logging()")
        opened = self.connection.execute(render("engine/opened_files", {})).fetchall()
        self.connection.execute("call truncate_duckdb_logs()")
        found = (Path(name).expanduser().absolute() for (name,) in opened)
        paths += [path for path in found if not path.is_relative_to(self.folder)]

    def new_file(self, name: str) -> Path:
        """A path in the work folder that nothing else has."""
        return self.folder / f"{next(self._serial)}-{name}"

    def free_space(self) -> int:
        """Bytes left on the disk that takes large tables."""
        return shutil.disk_usage(self.folder).free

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
            self.progress.query(lambda: self.connection.query_progress() / 100),
            watched.reading(self.connection) if watched else nullcontext(),
        ):
            self._hints.follow(statement)
            yield

    def _show(self, statement: str) -> None:
        if self.options.show_sql:
            print(f"{hidden(statement)};\n", file=sys.stderr)

    def _watched_in(self, sql: str) -> WatchedView | None:
        return self.watched if self.watched and self.watched.rowset in sql else None

    def _too_much_spill(self) -> ResourceError:
        return ResourceError(
            f"The job needs more spill space than it may use in {self.folder.parent}. "
            "Raise --max-spill or --memory-limit, or name a larger disk with --temp-dir."
        )
