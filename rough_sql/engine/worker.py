"""One task of a `map`, as it is sent to another machine and run there."""

import io
import itertools
import pickle
import re
import shutil
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from rough_sql.engine.base import TASK_SERIALS, Engine
from rough_sql.engine.scans import FileScan, parquet_scan
from rough_sql.engine.shard_files import ShardFiles, Types, Written, cast_to, no_rows
from rough_sql.engine.shards import Shards
from rough_sql.engine.templates import render
from rough_sql.engine.watched import WatchedView
from rough_sql.errors import RoughSqlError
from rough_sql.options import RunOptions

INCOMING = "incoming"
"""The name under which a task reads the Arrow stream that it is given."""
TABLE_NAME = re.compile(r"\b[a-z]\w*_\d+\b", re.ASCII)


@dataclass(frozen=True)
class Stored:
    """One output of a `map`. Its files may be under any root folder."""

    shards: Shards
    job: str
    tasks: Sequence[int]
    output: int
    types: Types
    rows: int
    source: FileScan | None = None
    """Set if no task wrote it, and it is a copy of the source's file."""

    def folders(self, root: Path) -> list[Path]:
        return [task_folder(root, self.job, task) / str(self.output) for task in self.tasks]

    def scan(self, root: Path, shard: int | None = None) -> str:
        if self.source:
            whole = self.source.rowset
            if shard is None:
                return whole
            return f"({render('engine/chunk', {'rowset': whole, 'rows': self.shards.rows[shard]})})"
        return ShardFiles(self.shards, self.folders(root)).scan(shard) or no_rows(self.types)


class Copy(NamedTuple):
    """A table of the driver's."""

    types: Types
    parquet: bytes


Report = list[Written] | Exception
"""What a task wrote, or an error that a second try would only meet again."""


@dataclass(frozen=True)
class Job:
    """What all the tasks of one `map` are told."""

    name: str
    shards: Shards
    into: Sequence[Shards]
    options: RunOptions
    shard_rows: int
    work: bytes
    """Pickled, with the engine left out."""
    sharded: Mapping[str, Stored] = field(default_factory=dict)
    copies: Mapping[str, Copy] = field(default_factory=dict)
    bundles_shards: bool = True

    def run(self, shard: int, root: Path, temp_dir: str | None, incoming: Any = None) -> Report:
        """The task's folder appears whole, even if two tries of it run at once."""
        draft = root / f"draft-{uuid.uuid4().hex}"
        try:
            # This fails if the driver has stopped and cleaned up meanwhile.
            draft.mkdir()
            with closing(_Worker(self, shard, root, temp_dir)) as engine:
                if incoming is not None:
                    engine.connection.register(INCOMING, incoming)
                work = _Unpickler(self.work, engine).load()
                written = engine.write_task(self.shards, shard, work, self.into, draft)
            folder = task_folder(root, self.name, shard)
            with suppress(OSError):
                draft.rename(folder)
            folder.stat()
            return written
        except (RoughSqlError, duckdb.ProgrammingError, duckdb.DataError) as error:
            return error
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def task_folder(root: Path, job: str, task: int) -> Path:
    return root / f"{job}-{task}"


class _Worker(Engine):
    """It opens a table only when a statement names it, since most are named but never read."""

    def __init__(self, job: Job, shard: int, root: Path, temp_dir: str | None) -> None:
        super().__init__(replace(job.options, temp_dir=temp_dir))
        self._serial = itertools.count(TASK_SERIALS)
        self.shard_rows, self.bundles_shards = job.shard_rows, job.bundles_shards
        self._job, self._shard, self._shared = job, shard, root
        self._unopened = {*job.sharded, *job.copies}

    @contextmanager
    def _running(self, statement: str) -> Iterator[None]:
        for name in self._unopened.intersection(TABLE_NAME.findall(statement)):
            self._unopened.remove(name)
            self._open(name)
        with super()._running(statement):
            yield

    def _open(self, name: str) -> None:
        if stored := self._job.sharded.get(name):
            self.execute(f"create view {name} as from {stored.scan(self._shared, self._shard)}")
            if stored.source:
                self.watched = WatchedView(name, stored.source.name, stamps={})
            return
        copy, file = self._job.copies[name], self.new_file("copy.parquet")
        with self.resource_errors():
            file.write_bytes(copy.parquet)
        self.execute(f"create table {name} as from {cast_to(copy.types, parquet_scan(file))}")


class _Unpickler(pickle.Unpickler):
    def __init__(self, content: bytes, engine: Engine) -> None:
        super().__init__(io.BytesIO(content))
        self._engine = engine

    def persistent_load(self, is_engine: bool) -> Engine | None:
        return self._engine if is_engine else None
