"""Reading a source on this machine, with DuckDB.

Reading has two steps. Any source first becomes Parquet files, with every cell as it was spelt,
and `open_staged` makes those files a rowset.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from rough_sql.engine import Engine
from rough_sql.engine.files import check_unchanged, stamps
from rough_sql.engine.watched import WatchedView
from rough_sql.errors import InputError, cause
from rough_sql.io.places import STANDARD_INPUT
from rough_sql.io.read.formats import check_options
from rough_sql.io.read.parquet.view import open_staged
from rough_sql.io.read.paths import stage_path
from rough_sql.io.read.source import Source
from rough_sql.io.read.staging import Staged
from rough_sql.options import BatchOptions

SourceLike = str | Path | Any
"""A path, glob or URL; a frame or Arrow data; a DuckDB relation or an ADBC connection."""


def open_locally(engine: Engine, source: SourceLike, options: BatchOptions) -> Source:
    is_path = isinstance(source, str | Path)
    named = stamps([Path(source)] if is_path else [])
    staged = stage(engine, source, options)
    with reading_errors(staged.name):
        read = open_staged(engine, staged)
    # The earliest stamp of each file counts.
    known = {**stamps(staged.paths), **staged.stamps, **named}
    before = {path.absolute(): known[path.absolute()] for path in staged.paths}
    check_unchanged(before)
    if any(file.absolute() in before for file in staged.files):
        engine.watched = WatchedView(read.rowset, read.name, before)
    piped = [STANDARD_INPUT] if is_path and source == "-" else []
    return replace(read, paths=[*before, *staged.linked, *piped], stamps=before)


def stage(engine: Engine, source: SourceLike, options: BatchOptions) -> Staged:
    """The source as Parquet files: its own, or one in the engine's folder."""
    if isinstance(source, str | Path):
        with reading_errors(str(source)):
            return stage_path(engine, source, options)
    if hasattr(source, "adbc_connection"):
        from rough_sql.io.read.stores.adbc import stage_connection

        check_options("the connection", "database", options)
        with reading_errors("the table"):
            return stage_connection(engine, source, options)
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
