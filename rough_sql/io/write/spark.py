"""A result as a folder of Parquet files in a cluster's storage, which the workers write."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.errors import AnalysisException

from rough_sql.engine import Engine
from rough_sql.engine.spark import SparkEngine
from rough_sql.engine.spark_folder import hadoop_path
from rough_sql.engine.spark_session import cause
from rough_sql.errors import InputError, ResourceError
from rough_sql.io.places import Input, Output
from rough_sql.io.targets import also_input
from rough_sql.urls import Url

_MARK = "_ROUGH_SQL"
"""An empty file that says that the folder may be replaced. Readers pass over names with _."""


@dataclass(frozen=True)
class ClusterDraft:
    engine: SparkEngine
    url: str
    name = "output.parquet"

    def write(self, rowsets: Sequence[str], names: Sequence[str] | None) -> None:
        engine = self.engine
        with engine.scratch(), engine.on_cluster():
            engine.data_frame(rowsets, names).write.parquet(self.url)


@contextmanager
def cluster_draft(
    engine: Engine, target: Output, inputs: Sequence[Input]
) -> Iterator[ClusterDraft]:
    """A hidden folder beside the target, which takes its name if the block succeeds."""
    assert isinstance(engine, SparkEngine)
    try:
        files, final = hadoop_path(engine.session, target.full)
        _check(files, final, target, inputs)
    except Py4JJavaError as error:
        raise InputError(f"Cannot write {target}: {cause(error)}") from error
    hidden = f"/.rough-sql-{uuid.uuid4().hex}"
    draft, old = (final.getParent().suffix(hidden + end) for end in ("", "-old"))
    try:
        yield ClusterDraft(engine, draft.toString())
        with engine.on_cluster():
            files.create(draft.suffix(f"/{_MARK}")).close()
            # A rename would move the draft into a folder that is still there.
            is_free = not files.exists(final) or files.rename(final, old)
            if not (is_free and files.rename(draft, final)):
                raise ResourceError(f"Cannot write {target}. Check its folder's permissions.")
    except AnalysisException as error:
        raise InputError(f"Cannot write {target}: {cause(error)}") from error
    finally:
        with suppress(Py4JError, ConnectionError):
            if files.exists(old) and files.exists(final):
                files.delete(old, True)
            elif files.exists(old):
                files.rename(old, final)
            files.delete(draft, True)


def _check(files: Any, final: Any, target: Output, inputs: Sequence[Input]) -> None:
    if final.getParent() is None or not files.isDirectory(final.getParent()):
        raise InputError(f"Cannot write {target}: the folder above it does not exist.")
    if not files.exists(final):
        return
    read = [path.absolute().as_uri() for path in inputs if isinstance(path, Path)]
    read += [url for url in inputs if isinstance(url, Url)]
    inside = f"{_plain(final.toUri().toASCIIString())}/"
    if any(f"{_plain(url)}/".startswith(inside) for url in read):
        raise also_input(target)
    if not (files.isDirectory(final) and files.exists(final.suffix(f"/{_MARK}"))):
        raise InputError(
            f"{target} exists, and rough-sql did not write it. Delete it, or choose another name."
        )


def _plain(url: str) -> str:
    """Java spells one file in several ways."""
    return unquote(url).replace(":///", ":/").rstrip("/")
