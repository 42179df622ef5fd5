"""A DuckDB engine whose work on shards runs on other machines.

Ordinary tables stay here, and a copy of each goes to the tasks whose work names it. Sharded tables
are Parquet files that the tasks write. A statement here may name one too, and then reads it whole.
"""

import io
import pickle
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, ClassVar

from rough_sql.engine.base import Engine
from rough_sql.engine.connection import rows_per_shard
from rough_sql.engine.folders import remove_folders
from rough_sql.engine.scans import FileScan
from rough_sql.engine.shard_files import write_rows, write_shards
from rough_sql.engine.shards import WHOLE, Row, Shards, ShardWork
from rough_sql.engine.worker import TABLE_NAME, Copy, Job, Report, Stored, task_folder
from rough_sql.errors import InputError
from rough_sql.options import RunOptions

_FEWEST_SHARD_ROWS = 50_000
"""Fewer take less time than starting their tasks does."""
_SHARDS_PER_WORKER = 2


class Driver(Engine, ABC):
    pickler: ClassVar[type[pickle.Pickler]]
    """One that can pickle closures."""
    files: Path
    """Where this machine finds the tasks' folders, once `_download` has run."""

    def __init__(self, options: RunOptions) -> None:
        if options.max_spill is not None:
            raise InputError("--max-spill works with the duckdb engine only. Leave it out.")
        super().__init__(options)
        self._stored: dict[str, Stored] = {}
        self._opened: set[str] = set()
        """The sharded tables that are views here too."""
        self._copies: dict[str, Copy] = {}

    def share_out(self, rows: int, columns: int) -> Shards:
        """Size the shards so that a table of so many rows gives every worker even work."""
        # Stages size their work from `memory`, and most of it runs in tasks.
        self.workers, self.memory = self._resources()
        most = rows_per_shard(self.options, self.memory, threads=1)
        rounds = max(-(-rows // (most * self.workers)), _SHARDS_PER_WORKER)
        even = -(-rows // (rounds * self.workers))
        self.shard_rows = min(max(even, _FEWEST_SHARD_ROWS), most)
        # A wide table is small, and its rows are compared with each other all at once.
        return WHOLE if columns > rows else self.row_shards(rows)

    def spread(
        self, rowset: str, rows: int, columns: int, scan: FileScan | None
    ) -> tuple[str, Shards]:
        shards = self.share_out(rows, columns)
        if shards.is_whole:
            return rowset, WHOLE
        # Where tasks open the shared folder, each can pick its own row groups out of one file.
        if scan and self.bundles_shards and scan.row_groups >= shards.count:
            name = f"shared_source_{next(self._serial)}"
            with self.resource_errors():
                copy = shutil.copyfile(scan.file, self.files / f"{name}.parquet")
            self._stored[name] = Stored(shards, name, [], 0, {}, rows, scan.reading(copy))
            return name, shards
        chunks = [self.view("engine/chunk", rowset=rowset, rows=own) for own in shards.rows]
        return self.send(shards, chunks), shards

    def send(self, shards: Shards, rowsets: Sequence[str]) -> str:
        """Rowsets of this machine as a sharded table, one for each shard."""
        job, reports = self._job_name(), dict[int, Report]()
        for shard, rowset in enumerate(rowsets):
            folder = task_folder(self.files, job, shard)
            with self.resource_errors():
                folder.mkdir()
                reports[shard] = [write_shards(self, rowset, folder / "0", shard)]
            self.progress.advance((shard + 1) / len(rowsets))
        self._upload(job)
        return self._outputs(job, [shards], reports)[0]

    def count(self, rowset: str) -> int:
        return self._stored[rowset].rows if rowset in self._stored else super().count(rowset)

    def append_each(self, shards: Shards, table: str, template: str, /, **parameters: Any) -> None:
        if shards.is_whole:
            super().append_each(shards, table, template, **parameters)
            return
        more = self.view(template, **parameters)
        self.replace_each(shards, table, "engine/union", rowsets=[table, more])

    def replace_each(self, shards: Shards, table: str, template: str, /, **parameters: Any) -> None:
        if shards.is_whole:
            super().replace_each(shards, table, template, **parameters)
            return
        new = self.create_each(shards, template, **parameters)
        self._drop(table)
        self._tables.remove(new)
        self._stored[table] = self._stored.pop(new)

    def concatenated(self, rowsets: Sequence[str]) -> AbstractContextManager[str]:  # type: ignore[override]
        self._open_named(" ".join(rowsets))
        return super().concatenated(rowsets)

    def _map(self, shards: Shards, work: ShardWork, into: Sequence[Shards]) -> list[str]:
        job = self._job(shards, work, into)
        return self._outputs(job.name, into, self._run(job))

    def _job(self, shards: Shards, work: ShardWork, into: Sequence[Shards]) -> Job:
        pickled, named = self._pickled(work)
        options = RunOptions(
            memory_limit=f"{self.memory // 1000}KB",
            threads=1,
            progress=False,
            show_sql=self.options.show_sql,
            chunk_size=self.options.chunk_size,
            join=self.options.join,
        )
        sharded = {n: s for n, s in self._stored.items() if n in named and s.shards == shards}
        copies = {n: self._copy(n) for n in self._tables if n in named and n not in self._stored}
        return Job(
            self._job_name(),
            shards,
            into,
            options,
            self.shard_rows,
            pickled,
            sharded,
            copies,
            self.bundles_shards,
        )

    def _job_name(self) -> str:
        return f"job_{next(self._serial)}"

    def _pickled(self, work: ShardWork) -> tuple[bytes, set[str]]:
        """The work, and the words in it that may be tables' names, since rowsets are text."""
        content, named, session = io.BytesIO(), set[str](), self.options.spark

        def persistent_id(_: object, value: Any) -> bool | None:
            if isinstance(value, str):
                named.update(TABLE_NAME.findall(value))
            elif isinstance(value, Engine) or (session is not None and value is session):
                return value is not session
            return None

        type("Pickler", (self.pickler,), {"persistent_id": persistent_id})(content).dump(work)
        return content.getvalue(), named

    def _copy(self, table: str) -> Copy:
        if table not in self._copies:
            file = self.new_file("copy.parquet")
            self._copies[table] = Copy(write_rows(self, table, file).types, file.read_bytes())
            file.unlink()
        return self._copies[table]

    def _outputs(
        self, job: str, into: Sequence[Shards], reports: Mapping[int, Report]
    ) -> list[str]:
        written = []
        for task in sorted(reports):
            if isinstance(report := reports[task], Exception):
                raise report
            written.append(report)
        names = [f"shards_{next(self._serial)}" for _ in into]
        for output, (name, cut) in enumerate(zip(names, into, strict=True)):
            types, rows = written[0][output].types, sum(own[output].rows for own in written)
            self._stored[name] = Stored(cut, job, sorted(reports), output, types, rows)
        return list(map(self._output, names, into))

    def _step(self, statement: str, table: str | None = None) -> list[Row]:
        self._copies.pop(table or "", None)
        return super()._step(statement, table)

    def _drop(self, table: str) -> None:
        if table not in self._stored:
            super()._drop(table)
            return
        if table in self._opened:
            self.execute(f"drop view {table}")
            self._opened.remove(table)
        stored = self._stored.pop(table)
        remove_folders(stored.folders(self.files))
        if all(other.job != stored.job for other in self._stored.values()):
            self._forget(stored.job)

    @contextmanager
    def _running(self, statement: str) -> Iterator[None]:
        self._open_named(statement)
        with super()._running(statement):
            yield

    def _open_named(self, statement: str) -> None:
        for name in (self._stored.keys() - self._opened) & set(TABLE_NAME.findall(statement)):
            self._download(self._stored[name])
            self._opened.add(name)
            self.execute(f"create view {name} as from {self._stored[name].scan(self.files)}")

    @abstractmethod
    def _resources(self) -> tuple[int, int]:
        """How many tasks run at once, and the bytes of memory that each may use."""

    @abstractmethod
    def _run(self, job: Job) -> Mapping[int, Report]:
        """Call `job.run` for each shard."""

    def _upload(self, job: str) -> None:
        """Let the workers read the folders that were written here."""

    def _download(self, stored: Stored) -> None:
        """Let this machine read a table's folders."""

    def _forget(self, job: str) -> None:
        """Delete what the workers still hold of a job's outputs."""
