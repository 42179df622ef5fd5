"""The Spark engine. Spark only schedules the tasks of each `map`, and DuckDB runs in each.

Their results are files in a shared folder. Unlike a cache, those outlive an executor, so no
finished task is ever run twice.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark import RDD, AccumulatorParam, TaskContext, cloudpickle
from pyspark.sql import DataFrame, functions

from rough_sql.engine.driver import Driver
from rough_sql.engine.shards import WHOLE, Shards
from rough_sql.engine.spark_files import (
    Carried,
    Mounted,
    Piece,
    pieces_of,
    task_root,
    task_temp_dir,
)
from rough_sql.engine.spark_folder import SharedFolder, as_pattern
from rough_sql.engine.spark_session import (
    check_shared,
    cluster_errors,
    find_session,
    private_session,
    resources,
)
from rough_sql.engine.spark_types import decoded_batches, encoded_batches, spark_schema
from rough_sql.engine.spark_workers import check_workers
from rough_sql.engine.worker import INCOMING, Job, Report, Stored
from rough_sql.options import RunOptions

_POSITION = "position"
_PIECES = "path string, offset long, content binary"
_SECONDS_PER_LOOK = 0.5

_with_frames: set["SparkEngine"] = set()
"""A DataFrame made from ours holds no reference to it, so these live until closed or exit."""

_Task = Callable[..., Iterable[Piece]]
"""Takes a shard's number, the root folder, and perhaps an Arrow stream."""


class SparkEngine(Driver):
    pickler = cloudpickle.Pickler

    def __init__(self, options: RunOptions) -> None:
        super().__init__(options)
        self._own_memory = self.memory
        self.session = find_session(options)
        context = self._context = self.session.sparkContext
        shared = options.shared_dir or context.getCheckpointDir()
        check_shared(str(context.master), shared)
        self.shared = self._cleanup.enter_context(
            closing(SharedFolder(self.session, shared or self.folder))
        )
        path = self.shared.path
        self.files = path or self.folder
        self._transport = Mounted(context, path) if path else Carried(context, self.shared)
        self.bundles_shards = bool(path)
        self._workers_checked = threading.Event()

    def receive(self, frame: DataFrame) -> tuple[str, Shards] | None:
        """A DataFrame as a table with a shard for each partition. None if it has no rows."""
        self.workers, self.memory = self._resources()
        # The partitions are not known until they run. Each keeps its rows in its own shard.
        unknown = Shards(0, name=INCOMING)
        job, root = self._job(unknown, lambda _: [INCOMING], [unknown]), self._transport.root

        def pieces(task: _Task) -> RDD[Piece]:
            def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
                rest, context = iter(batches), TaskContext.get()
                if context and (first := next(rest, None)) is not None:
                    stream = pa.RecordBatchReader.from_batches(first.schema, chain([first], rest))
                    with task_root(root) as folder:
                        for piece in task(context.partitionId(), folder, stream):
                            yield pa.RecordBatch.from_pylist([piece._asdict()])

            return frame.mapInArrow(run, _PIECES).rdd.map(lambda row: Piece(*row))

        if not (reports := self._reports(job, pieces)):
            return None
        shards = Shards(max(reports) + 1, name=job.name)
        return self._outputs(job.name, [shards], reports)[0], shards

    def data_frame(self, rowsets: Sequence[str], names: Sequence[str] | None) -> DataFrame:
        """Rowsets one after another, in a private session. It reads tables of the engine."""
        if not all(rowset in self._stored for rowset in rowsets):
            rowsets = [self.send(Shards(len(rowsets), name="results"), rowsets)]
        tables = [self._stored[rowset] for rowset in rowsets]
        self._check_workers()
        parts = [
            self._transport.with_shards(t.shards.count, [t], partial(encoded_batches, t))
            for t in tables
        ]
        cells = private_session(self.session).createDataFrame(
            self._context.union(parts), "batch binary", verifySchema=False
        )
        rows = cells.mapInArrow(decoded_batches, spark_schema(tables[0].types))
        return rows.toDF(*(names or tables[0].types))

    def frame(self, rowset: str, names: Sequence[str] | None = None) -> Any:
        return self.joined_frame([rowset], names)

    def joined_frame(self, rowsets: Sequence[str], names: Sequence[str] | None) -> Any:
        """A DataFrame of the caller's session. It reads stored rows, whatever their settings."""
        place = self.shared.new_place()
        with self.scratch(), self.on_cluster():
            named = self.data_frame(rowsets, names)
            # A file cannot hold both Age and age.
            rows = named.toDF(*(f"s{place}" for place in range(len(named.columns))))
            rows = rows.withColumn(_POSITION, functions.monotonically_increasing_id())
            rows.write.parquet(place)
            stored = self.session.read.schema(rows.schema).parquet(as_pattern(place))
        _with_frames.difference_update([e for e in _with_frames if not e.close.alive])
        _with_frames.add(self.root)
        return stored.orderBy(_POSITION).drop(_POSITION).toDF(*named.columns)

    def free_space(self) -> int:
        return self.shared.free_space()

    @contextmanager
    def on_cluster(self) -> Iterator[None]:
        """For Spark's jobs. An interrupt reaches Python alone, and they would go on writing."""
        tag = self.shared.name
        with cluster_errors():
            self._context.addJobTag(tag)
            try:
                yield
            except KeyboardInterrupt:
                self._context.cancelJobsWithTag(tag)
                raise
            finally:
                self._context.removeJobTag(tag)

    def share_out(self, rows: int, columns: int) -> Shards:
        if super().share_out(rows, columns).is_whole:
            return WHOLE
        # A new cluster's cores are known only once its executors have started.
        self._check_workers()
        return super().share_out(rows, columns)

    def _resources(self) -> tuple[int, int]:
        return resources(self.session, self.options, self._own_memory)

    def _run(self, job: Job) -> Mapping[int, Report]:
        tables = list(job.sharded.values())
        return self._reports(job, partial(self._transport.with_shards, job.shards.count, tables))

    def _reports(self, job: Job, pieces: Callable[[_Task], RDD[Piece]]) -> dict[int, Report]:
        self._check_workers()
        reports = self._context.accumulator(dict[int, Report](), _Reports())
        is_carried = self._transport.root is None

        def task(shard: int, root: Path, incoming: Any = None) -> Iterable[Piece]:
            reports.add({shard: job.run(shard, root, task_temp_dir(), incoming)})
            return pieces_of(root, job.name) if is_carried else ()

        with self.on_cluster(), self._showing(lambda: len(reports.value), job.shards.count):
            self._transport.keep(job.name, pieces(task))
        # pyspark keeps every accumulator for as long as the session lasts.
        found, reports.value = reports.value, {}
        return found

    @contextmanager
    def _showing(self, done: Callable[[], int], tasks: int) -> Iterator[None]:
        finished = threading.Event()

        def show() -> None:
            while tasks and not finished.wait(_SECONDS_PER_LOOK):
                if count := done():
                    self.progress.advance(count / tasks)

        thread = threading.Thread(target=show, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()

    def _check_workers(self) -> None:
        if not self._workers_checked.is_set():
            with self.on_cluster():
                check_workers(self._context, self._transport.root)
            self._workers_checked.set()

    def _upload(self, job: str) -> None:
        with self.on_cluster():
            self._transport.upload(job, self.files)

    def _download(self, stored: Stored) -> None:
        with self.on_cluster(), self.resource_errors():
            self._transport.download(stored, self.files)

    def _forget(self, job: str) -> None:
        with cluster_errors():
            self._transport.delete(job)


class _Reports(AccumulatorParam[dict[int, Report]]):
    def zero(self, value: dict[int, Report]) -> dict[int, Report]:
        return {}

    def addInPlace(self, value1: dict[int, Report], value2: dict[int, Report]) -> dict[int, Report]:
        value1.update(value2)
        return value1
