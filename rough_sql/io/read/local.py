"""Reading a source on this machine, with DuckDB.

Reading has two steps. Any source first becomes Parquet files, with every cell as it was spelt,
and `open_staged` makes those files a rowset.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.errors import InputError
from rough_sql.io.read.formats import check_options, stage_path
from rough_sql.io.read.parquet import open_staged
from rough_sql.io.read.source import Source
from rough_sql.io.read.staging import Staged, cause
from rough_sql.options import BatchOptions

SourceLike = str | Path | Any
"""A path or glob, a Polars, pandas or Spark frame, Arrow data, or a DuckDB relation."""


def open_locally(engine: DuckDBEngine, source: SourceLike, options: BatchOptions) -> Source:
    staged = stage(engine, source, options)
    with reading_errors(staged.name):
        return open_staged(engine, staged)


def stage(engine: DuckDBEngine, source: SourceLike, options: BatchOptions) -> Staged:
    """The source as Parquet files: its own, or one in the engine's folder."""
    if isinstance(source, str | Path):
        with reading_errors(str(source)):
            return stage_path(engine, source, options)
    from rough_sql.io.read.frames import stage_frame

    check_options("the table", "frame", options)
    with reading_errors("the table"):
        return stage_frame(engine, source)


@contextmanager
def reading_errors(name: str) -> Iterator[None]:
    """Blame the input for what fails in its first scan. Damage in Parquet shows only then."""
    try:
        yield
    except duckdb.InterruptException:
        raise
    except (duckdb.Error, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {name}: {cause(error)}") from error
