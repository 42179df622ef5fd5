"""A job's folder on storage that the driver and all of Spark's workers can reach."""

import itertools
import re
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from rough_sql.engine.spark_session import cause
from rough_sql.errors import InputError


class SharedFolder:
    """Its places are Hadoop paths, as text. pyspark has no file API, so this calls Hadoop's."""

    def __init__(self, session: SparkSession, parent: str | Path) -> None:
        context: Any = session.sparkContext
        hadoop = context._jvm.org.apache.hadoop.fs
        self._path = hadoop.Path
        self._serial = itertools.count(1)
        location = str(parent) if "://" in str(parent) else _local(Path(parent))
        self.name = f"spark-tables-{uuid.uuid4().hex}"
        self._root = f"{location.rstrip('/')}/{self.name}"
        root = self._path(self._root)
        try:
            self._files = root.getFileSystem(context._jsc.hadoopConfiguration())
            if not self._files.isDirectory(root.getParent()):
                raise InputError(f"Cannot use {parent} as --shared-dir: there is no such folder.")
            # It holds a copy of the user's table. Workers that run as another user need the group.
            self._files.mkdirs(root, hadoop.permission.FsPermission("770"))
        except Py4JJavaError as error:
            raise InputError(f"Cannot use {parent} as --shared-dir: {cause(error)}") from error

    def new_place(self) -> str:
        return f"{self._root}/{next(self._serial)}"

    def upload(self, file: Path) -> str:
        place = self.new_place()
        self._files.copyFromLocalFile(self._path(_local(file)), self._path(place))
        return place

    def download(self, place: str, folder: Path) -> list[Path]:
        """Move a table's Parquet files to a new local folder. Returns them in order."""
        self._files.copyToLocalFile(True, self._path(place), self._path(_local(folder)), True)
        # Numbers, because 100000 would sort before 99999. A task may write several files.
        return sorted(
            folder.glob("part-*"),
            key=lambda file: (int(file.name.split("-")[1]), len(file.name), file.name),
        )

    def free_space(self) -> int:
        return int(self._files.getStatus(self._path(self._root)).getRemaining())

    def delete(self, place: str) -> None:
        self._files.delete(self._path(place), True)

    def close(self) -> None:
        # If the JVM has died, its error is the one to report.
        with suppress(Py4JError, ConnectionError):
            self.delete(self._root)


def folders_along(session: SparkSession, url: str) -> list[str]:
    """The folders that a URL matches, and all above what it matches. One file has none."""
    matches, folders = _matches(session, url), set()
    if len(matches) == 1 and matches[0].isFile():
        return []
    for match in matches:
        folder = match.getPath() if match.isDirectory() else match.getPath().getParent()
        while folder is not None and folder.toString() not in folders:
            folders.add(folder.toString())
            folder = folder.getParent()
    return sorted(folders)


def holds(session: SparkSession, folder: str, pattern: str) -> bool:
    return bool(_matches(session, f"{as_pattern(folder.rstrip('/'))}/{pattern}"))


def _matches(session: SparkSession, pattern: str) -> list[Any]:
    context: Any = session.sparkContext
    try:
        path = context._jvm.org.apache.hadoop.fs.Path(pattern)
        return list(path.getFileSystem(context._jsc.hadoopConfiguration()).globStatus(path) or ())
    except (Py4JJavaError, PySparkException):
        # A folder above the source may be closed to us. Spark reports a fault in the source itself.
        return []


def as_pattern(place: str) -> str:
    """One place for Spark's reader, which would take [ ] { } * ? in it for a pattern."""
    return re.sub(r"[][{}*?\\]", r"\\\g<0>", place)


def _local(path: Path) -> str:
    return f"file://{path.absolute()}"
