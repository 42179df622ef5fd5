"""What every stage may ask of the engine: `Tables`, and work on their shards."""

import itertools
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rough_sql.engine.folders import remove_folders
from rough_sql.engine.scans import FileScan
from rough_sql.engine.shard_files import ShardFiles, Written, bytes_in, flush, write_shards
from rough_sql.engine.shards import WHOLE, Row, Shards, ShardWork
from rough_sql.engine.tables import Tables
from rough_sql.options import RunOptions

TASK_SERIALS = 10**9
"""Above the number of any table outside a task."""


class Engine(Tables):
    """On one machine, the shards take turns."""

    workers = 1
    """How many shards are worked on at the same time."""
    bundles_shards = True
    """Whether shards may share files: not if each one's must be carried to its task."""

    def __init__(self, options: RunOptions) -> None:
        super().__init__(options)
        self._sharded: dict[str, ShardFiles] = {}

    def row_shards(self, rows: int) -> Shards:
        return Shards.by_row(rows, self.shard_rows)

    def spread(
        self, rowset: str, rows: int, columns: int, scan: FileScan | None
    ) -> tuple[str, Shards]:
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

    def count_each(self, shards: Shards, rowset: str) -> int:
        """As `count`, for a view of tables that have shards."""
        return self.fetch_sums(shards, "engine/count", rowset=rowset)[0]

    def write_task(
        self, shards: Shards, shard: int, work: ShardWork, into: Sequence[Shards], folder: Path
    ) -> list[Written]:
        outputs = enumerate(zip(work(shard), into, strict=True))
        with self.resource_errors():
            return [
                write_shards(
                    self,
                    rowset,
                    folder / str(number),
                    own_shard=shard if cut == shards else 0,
                    bundled=cut if self.bundles_shards else WHOLE,
                )
                for number, (rowset, cut) in outputs
            ]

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

    @contextmanager
    def _unrecorded(self) -> Iterator[None]:
        """Leave no trace in the journal, nor in later tables' names: a resumed job skips this."""
        journal, serial = self.journal, self._serial
        if journal:
            journal.catch_up()
            self.journal, self._serial = None, itertools.count(TASK_SERIALS)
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
                files = self._sharded[name]
                rows = files.scan(shard) or files.no_rows()
                self.execute(f"create temp view {name} as from {rows}")
            yield
        finally:
            for name in names:
                self.connection.execute(f"drop view if exists temp.{name}")

    def _sharded_table(self, files: ShardFiles) -> str:
        name = f"shards_{next(self._serial)}"
        with self.resource_errors():
            self.connection.execute(f"create view {name} as from {files.scan() or files.no_rows()}")
        self._sharded[name] = files
        return self._output(name, files.shards)

    def _output(self, name: str, shards: Shards) -> str:
        """An output of a `map` keeps its files only if it is in shards."""
        if not shards.is_whole:
            return self._adopt(name)
        table = self.store(name)
        self._drop(name)
        return table

    def _drop(self, table: str) -> None:
        files = self._sharded.pop(table, None)
        if files is None:
            super()._drop(table)
        # Under a journal they stay, since a statement that is replayed now may have to run later.
        elif not self.journal:
            self.execute(f"drop view {table}")
            remove_folders(files.folders)
            for folder in files.folders:
                del self._shard_bytes[folder]
            self._limit_spill()
