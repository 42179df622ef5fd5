"""A job's folder on storage that the driver and all of Spark's workers can reach."""

import itertools
import re
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JError, Py4JJavaError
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


def as_pattern(place: str) -> str:
    """One place for Spark's reader, which would take [ ] { } * ? in it for a pattern."""
    return re.sub(r"[][{}*?\\]", r"\\\g<0>", place)


def _local(path: Path) -> str:
    return f"file://{path.absolute()}"
