"""The Spark engine.

A table is a set of Parquet files in a shared folder, under a temporary view. Unlike a cache, the
files outlive an executor and end the lineage, so no stored table is ever computed twice.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any

from pyspark import errors
from pyspark.sql import DataFrame, SparkSession, functions
from pyspark.sql.types import StructType

from rough_sql.engine.base import Engine, Row
from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.engine.scans import parquet_scan
from rough_sql.engine.shards import Shards, ShardWork
from rough_sql.engine.spark_folder import SharedFolder, as_pattern
from rough_sql.engine.spark_session import (
    check_shared,
    cluster_errors,
    find_session,
    private_session,
)
from rough_sql.engine.templates import identifier
from rough_sql.errors import InputError
from rough_sql.options import RunOptions

_PARTITIONS = "spark.sql.shuffle.partitions"
_PARTITIONS_PER_CORE = 2

_with_frames: set["SparkEngine"] = set()
"""A DataFrame made from ours holds no reference to it, so these live until closed or exit."""


@dataclass
class _Stored:
    schema: StructType
    places: list[str]
    rows: int | None = None


class SparkEngine(Engine):
    dialect = "spark"
    query_errors = (errors.PySparkException,)
    memory = 2**40
    """Spark partitions and spills a query by itself, and each one has a high fixed cost."""

    def __init__(self, options: RunOptions) -> None:
        super().__init__(options)
        if options.max_spill is not None:
            raise InputError("--max-spill works with the duckdb engine only. Leave it out.")
        self.session = find_session(options)
        context = self.session.sparkContext
        shared = options.shared_dir or context.getCheckpointDir()
        check_shared(str(context.master), shared)
        self.shared = self._cleanup.enter_context(
            closing(SharedFolder(self.session, shared or self.folder))
        )
        self._sql = private_session(self.session)
        self._sets_partitions = self.session.conf.get(_PARTITIONS, None) is None
        self._stored: dict[str, _Stored] = {}

    def local_engine(self) -> "closing[DuckDBEngine]":
        """DuckDB, to read and write the files of this machine. It streams them."""
        return closing(DuckDBEngine(replace(self.options, temp_dir=self.folder, progress=False)))

    @contextmanager
    def copied(self, frame: DataFrame) -> Iterator[DataFrame]:
        """A caller's DataFrame as stored files, for the length of the block."""
        with cluster_errors(), self._cancelling():
            place = self._write_files(frame)
        copy = self._read_files(self._sql, _Stored(frame.schema, [place]))
        # Even no rows make a file.
        if not copy.inputFiles():
            raise InputError("This machine cannot see what the workers wrote. Check --shared-dir.")
        yield copy
        self.shared.delete(place)

    def uploaded(self, file: Path) -> DataFrame:
        return self.parquet(as_pattern(self.shared.upload(file)))

    def name_frame(self, frame: DataFrame) -> str:
        name = f"frame_{next(self._serial)}"
        frame.createTempView(name)
        return name

    def parquet(self, pattern: str) -> DataFrame:
        return self._sql.read.option("mergeSchema", "true").parquet(pattern)

    def read(self, path: Path) -> str:
        with cluster_errors():
            return self.name_frame(self.uploaded(path))

    def count(self, rowset: str) -> int:
        stored = self._stored.get(rowset)
        if stored is None:
            return super().count(rowset)
        if stored.rows is None:
            stored.rows = super().count(rowset)
        return stored.rows

    def free_space(self) -> int:
        return self.shared.free_space()

    def frame(self, rowset: str, names: Sequence[str] | None = None) -> Any:
        """A DataFrame of the caller's session. It reads stored rows, whatever their settings."""
        with self._running(f"select * from {rowset}") as rows:
            position = functions.monotonically_increasing_id().alias("rough_sql_position")
            rows = rows.select("*", position)
            stored = self._read_files(self.session, _Stored(rows.schema, [self._write_files(rows)]))
        _with_frames.difference_update([e for e in _with_frames if not e.close.alive])
        _with_frames.add(self.root)
        ordered = stored.orderBy("rough_sql_position").drop("rough_sql_position")
        return ordered.toDF(*names) if names else ordered

    def joined_frame(self, rowsets: Sequence[str], names: Sequence[str] | None) -> Any:
        return reduce(lambda rows, more: rows.union(more), (self.frame(r, names) for r in rowsets))

    @contextmanager
    def downloaded(self, rowsets: Sequence[str]) -> Iterator[tuple[DuckDBEngine, str]]:
        """Rowsets as one, one after another, in a DuckDB engine on this machine."""
        with self.local_engine() as writer:
            files: list[Path] = []
            for done, rowset in enumerate(rowsets):
                with self._running(f"select * from {rowset}") as rows:
                    place = self._write_files(rows)
                    files += self.shared.download(place, writer.folder / f"part_{done}")
                self.progress.advance((done + 1) / (len(rowsets) + 1))
            cells = ", ".join(
                f"cast({name} as {self.file_types[name]}) as {name}"
                if name in self.file_types
                else identifier(name)
                for name in rows.columns
            )
            yield writer, f"(select {cells} from {parquet_scan(*files)})"

    def _map(self, shards: Shards, work: ShardWork, into: Sequence[Shards]) -> list[str]:
        raise AssertionError("Spark's tables are never cut into shards.")

    def _create(self, table: str, query: str) -> None:
        with self._running(query) as rows:
            self._publish(table, _Stored(rows.schema, [self._write_files(rows)]))

    def _append(self, table: str, query: str) -> None:
        stored = self._stored[table]
        with self._running(query) as rows:
            # By position and with the table's own types, as an INSERT goes.
            fields = stored.schema.fields
            rows = rows.toDF(*(field.name for field in fields))
            if rows.dtypes != [(field.name, field.dataType.simpleString()) for field in fields]:
                rows = rows.select([rows[field.name].cast(field.dataType) for field in fields])
            self._publish(table, _Stored(stored.schema, [*stored.places, self._write_files(rows)]))

    def _replace(self, table: str, query: str) -> None:
        old = self._stored[table]
        self._create(table, query)
        self._delete(old)

    def _fetch(self, query: str) -> list[Row]:
        with self._running(query) as rows:
            return [tuple(row) for row in rows.collect()]

    def _drop(self, table: str) -> None:
        self._sql.catalog.dropTempView(table)
        self._delete(self._stored.pop(table))

    def _delete(self, stored: _Stored) -> None:
        with cluster_errors():
            for place in stored.places:
                self.shared.delete(place)

    def _publish(self, table: str, stored: _Stored) -> None:
        self._read_files(self._sql, stored).createOrReplaceTempView(table)
        self._stored[table] = stored

    @staticmethod
    def _read_files(session: SparkSession, stored: _Stored) -> DataFrame:
        return session.read.schema(stored.schema).parquet(*map(as_pattern, stored.places))

    def _write_files(self, rows: DataFrame) -> str:
        place = self.shared.new_place()
        rows.write.parquet(place, compression="snappy")
        return place

    def _partitions(self) -> int:
        return _PARTITIONS_PER_CORE * self.session.sparkContext.defaultParallelism

    @contextmanager
    def _running(self, query: str) -> Iterator[DataFrame]:
        self._show(query)
        with cluster_errors(), self._cancelling():
            if self._sets_partitions:
                # Each time, since executors come and go.
                self._sql.conf.set(_PARTITIONS, str(self._partitions()))
            yield self._sql.sql(query)

    @contextmanager
    def _cancelling(self) -> Iterator[None]:
        """An interrupt reaches Python alone, and the cluster would go on writing."""
        context, tag = self.session.sparkContext, self.shared.name
        context.addJobTag(tag)
        try:
            yield
        except KeyboardInterrupt:
            context.cancelJobsWithTag(tag)
            raise
        finally:
            context.removeJobTag(tag)
