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
        self._hadoop_path = hadoop.Path
        self._serial = itertools.count(1)
        self.name = f"spark-tables-{uuid.uuid4().hex}"
        # Spark names a checkpoint folder that is a path as file:/path.
        path = None if "://" in str(parent) else Path(str(parent).removeprefix("file:")).absolute()
        self.path = path and path / self.name
        """None if it is at a URL."""
        location = _local(path) if path else str(parent)
        self._root = f"{location.rstrip('/')}/{self.name}"
        try:
            self._files, root = hadoop_path(session, self._root)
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
        self._files.copyFromLocalFile(self._hadoop_path(_local(file)), self._hadoop_path(place))
        return place

    def free_space(self) -> int:
        return int(self._files.getStatus(self._hadoop_path(self._root)).getRemaining())

    def delete(self, place: str) -> None:
        self._files.delete(self._hadoop_path(place), True)

    def close(self) -> None:
        # If the JVM has died, its error is the one to report.
        with suppress(Py4JError, ConnectionError):
            self.delete(self._root)


def hadoop_path(session: SparkSession, url: str) -> tuple[Any, Any]:
    """Hadoop's file system for a URL, and the URL in full as one of its paths."""
    context: Any = session.sparkContext
    path = context._jvm.org.apache.hadoop.fs.Path(url)
    files = path.getFileSystem(context._jsc.hadoopConfiguration())
    return files, files.makeQualified(path)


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
    try:
        files, path = hadoop_path(session, pattern)
        return list(files.globStatus(path) or ())
    except (Py4JJavaError, PySparkException):
        # A folder above the source may be closed to us. Spark reports a fault in the source itself.
        return []


def as_pattern(place: str) -> str:
    """One place for Spark's reader, which would take [ ] { } * ? in it for a pattern."""
    return re.sub(r"[][{}*?\\]", r"\\\g<0>", place)


def _local(path: Path) -> str:
    return f"file://{path.absolute()}"
