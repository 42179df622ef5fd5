"""How tasks get their shards' files and leave their own, through Spark's RDDs.

Tasks open a shared folder that is a path. One at a URL, such as hdfs://, only Spark's JVM can open.
There the files are stored in pieces, which Spark shuffles to the tasks that need them.
"""

import os
import pickle
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pyspark import RDD, SparkContext

from rough_sql.engine.folders import own_folder
from rough_sql.engine.spark_folder import SharedFolder, as_pattern
from rough_sql.engine.worker import Stored

T = TypeVar("T")
_PIECE_BYTES = 8_000_000


class Piece(NamedTuple):
    path: str
    """task/output/shard=N/file"""
    offset: int
    content: bytes

    @property
    def output(self) -> int:
        return int(self.path.split("/")[1])

    @property
    def shard(self) -> int:
        return int(self.path.split("/")[2].removeprefix("shard="))


class Mounted:
    """A shared folder that has the same path on every machine."""

    def __init__(self, context: SparkContext, path: Path) -> None:
        self._context = context
        self.root: Path | None = path
        """What a task gives to `task_root`."""

    def with_shards(
        self, count: int, tables: Sequence[Stored], task: Callable[[int, Path], Iterable[T]]
    ) -> RDD[T]:
        """A partition for each shard, from `task`. It gets the root folder of the tables' files."""
        root = self.root

        def run(shard: int, pieces: Iterable[tuple[int, Piece]]) -> Iterator[T]:
            with task_root(root) as folder:
                save((piece for _, piece in pieces), folder)
                yield from task(shard, folder)

        return self._pieces_by_shard(count, tables).mapPartitionsWithIndex(run)

    def keep(self, job: str, pieces: RDD[Piece]) -> None:
        """Run a job's tasks, and store the pieces that they give."""
        pieces.collect()

    def upload(self, job: str, root: Path) -> None:
        pass

    def download(self, stored: Stored, root: Path) -> None:
        pass

    def delete(self, job: str) -> None:
        pass

    def _pieces_by_shard(self, count: int, tables: Sequence[Stored]) -> RDD[tuple[int, Piece]]:
        return self._context.parallelize([], count)


class Carried(Mounted):
    """A shared folder at a URL."""

    def __init__(self, context: SparkContext, shared: SharedFolder) -> None:
        self._context, self._shared, self.root = context, shared, None
        self._jobs: dict[str, tuple[str, RDD[Piece]]] = {}
        """Each job's place, and its pieces."""

    def keep(self, job: str, pieces: RDD[Piece]) -> None:
        place = self._shared.new_place()
        pieces.saveAsPickleFile(place, batchSize=1)
        self._jobs[job] = place, self._context.pickleFile(as_pattern(place))

    def upload(self, job: str, root: Path) -> None:
        with own_folder(root) as staged:
            (folder := staged / "pieces").mkdir()
            for number, piece in enumerate(pieces_of(root, job)):
                (folder / str(number)).write_bytes(pickle.dumps(piece))
            place = self._shared.upload(folder)
        for task in root.glob(f"{job}-*"):
            shutil.rmtree(task)
        files = self._context.binaryFiles(as_pattern(place), self._context.defaultParallelism)
        self._jobs[job] = place, files.values().map(pickle.loads)

    def download(self, stored: Stored, root: Path) -> None:
        pieces = self._pieces(stored)
        # A sharded table may be too large for the driver's memory, so it comes a part at a time.
        save(pieces.collect() if stored.shards.is_whole else pieces.toLocalIterator(), root)

    def delete(self, job: str) -> None:
        self._shared.delete(self._jobs.pop(job)[0])

    def _pieces(self, stored: Stored) -> RDD[Piece]:
        return self._jobs[stored.job][1].filter(lambda piece: piece.output == stored.output)

    def _pieces_by_shard(self, count: int, tables: Sequence[Stored]) -> RDD[tuple[int, Piece]]:
        if not tables:
            return super()._pieces_by_shard(count, tables)
        pieces: Any = self._context.union([self._pieces(stored) for stored in tables])
        by_shard: RDD[tuple[int, Piece]] = pieces.keyBy(lambda piece: piece.shard)
        return by_shard.partitionBy(count, int)


def task_temp_dir() -> str | None:
    """In a task: the executor's own scratch folder, which the cluster cleans."""
    return os.environ.get("SPARK_LOCAL_DIRS", "").partition(",")[0] or None


@contextmanager
def task_root(root: Path | None) -> Iterator[Path]:
    """In a task: the mounted folder, or else one of its own."""
    if root:
        yield root
        return
    with own_folder(task_temp_dir()) as folder:
        yield folder


def pieces_of(root: Path, job: str) -> Iterator[Piece]:
    for file in root.glob(f"{job}-*/*/shard=*/*.parquet"):
        with file.open("rb") as opened:
            while content := opened.read(_PIECE_BYTES):
                yield Piece(
                    file.relative_to(root).as_posix(), opened.tell() - len(content), content
                )


def save(pieces: Iterable[Piece], root: Path) -> None:
    for piece in pieces:
        file = root / piece.path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        with file.open("r+b") as opened:
            opened.seek(piece.offset)
            opened.write(piece.content)
