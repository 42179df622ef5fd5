"""What the readers share: the limits, and writing a source to Parquet in the engine's folder."""

import csv
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

from rough_sql.engine import Engine
from rough_sql.engine.files import Stamps
from rough_sql.engine.scans import path_literal
from rough_sql.engine.templates import literal
from rough_sql.errors import InputError, ResourceError
from rough_sql.io.names import positional, repeated
from rough_sql.io.places import Input
from rough_sql.io.read.source import Declarations
from rough_sql.wording import listed

MAX_COLUMNS = 5_000
MAX_ROW_BYTES = 2_000_000
_MOST_GROUP_ROWS, _LEAST_GROUP_ROWS = 61_440, 2_048
# What a buffered cell costs the Parquet writer, with room for the other threads' groups.
_BYTES_PER_CELL = 600
# A reader holds whole pages. By default, one page takes all of a row group's long text.
_PAGE_BYTES = 1_000_000


@dataclass(frozen=True)
class Staged:
    """A source as Parquet files."""

    files: Sequence[Path]
    columns: dict[int, str]
    """The name of each column to read, by its position in the files."""
    declared: Declarations = field(default_factory=Declarations)
    notices: Sequence[str] = ()
    partitions: Sequence[str] = ()
    """Further columns, whose values are in the files' paths as key=value."""
    name: str = "the table"
    paths: Sequence[Path] = ()
    stamps: Stamps = field(default_factory=dict)
    """Of the files that a reader found by itself, from before it read them."""
    linked: Sequence[Input] = ()
    """What else was read: a store's tables and files, or the files behind a database's view."""


def check_width(source: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(
            f"{source} has {width:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save the ones that you need to another file."
        )


def check_names(source: str, names: Sequence[str], advice: str = "") -> None:
    check_width(source, len(names))
    if not names:
        raise InputError(f"{source} is empty: it has no columns.")
    if twice := repeated(names):
        problem = f"{source} has more than one column named {listed(twice)}. Rename them."
        raise InputError(f"{problem} {advice}".strip())


def new_file(engine: Engine, suffix: str) -> Path:
    return engine.folder / f"source-{uuid.uuid4().hex}{suffix}"


@contextmanager
def writing_to_work_folder(engine: Engine) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ResourceError(
            f"Cannot copy the input to {engine.folder.parent}: {error}. "
            "Free some space, or name a larger disk with --temp-dir."
        ) from error


def save_query(engine: Engine, query: str, width: int) -> Path:
    target = new_file(engine, ".parquet")
    group_rows = engine.memory // (width * _BYTES_PER_CELL)
    group_rows = max(_LEAST_GROUP_ROWS, min(_MOST_GROUP_ROWS, group_rows))
    # Dictionaries already shrink the file, and it is read many times.
    engine.execute(
        f"copy ({query}) to {literal(target)} ({engine.as_parquet}, compression uncompressed, "
        f"write_bloom_filter false, row_group_size {group_rows}, "
        f"data_page_size_limit {_PAGE_BYTES})"
    )
    return target


def csv_query(engine: Engine, path: Path, width: int, delimiter: str, skip: int) -> str:
    return engine.render(
        "io/read/csv",
        path=path_literal(path),
        columns=positional(width),
        delimiter=delimiter,
        skip=skip,
        max_row_bytes=MAX_ROW_BYTES,
    )


@contextmanager
def reading_lines(
    engine: Engine, lines: Iterable[str], width: int, delimiter: str
) -> Iterator[str]:
    """A query that reads some lines of plain CSV."""
    path = new_file(engine, ".csv")
    with writing_to_work_folder(engine), path.open("w", encoding="utf-8", newline="") as file:
        # The header line shows DuckDB the line ending before any cell can hold another.
        file.write("header\n")
        file.writelines(lines)
    yield csv_query(engine, path, width, delimiter, skip=1)
    path.unlink()


def save_records(engine: Engine, records: Iterable[Sequence[str]], width: int) -> Path:
    """Stage rows that Python parsed, one at a time. An empty cell becomes NULL."""
    # `writerow` returns what `write` does, which is here the line itself.
    writer = csv.writer(SimpleNamespace(write=str), quoting=csv.QUOTE_ALL, lineterminator="\n")
    with reading_lines(engine, map(writer.writerow, records), width, ",") as query:
        return save_query(engine, query, width)
