"""Opening result databases, and checking their format version."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import duckdb

from rough_sql.engine import Engine
from rough_sql.engine.files import is_database, restore_locks
from rough_sql.engine.progress import log
from rough_sql.engine.templates import literal
from rough_sql.errors import InputError, ResourceError, cause, check_version
from rough_sql.io.places import STANDARD_OUTPUT, TableId, file_table
from rough_sql.io.stores.tables import TableName, name_parts
from rough_sql.io.targets import check_targets
from rough_sql.options import PathLike, ReadOptions, RunOptions
from rough_sql.urls import scheme

FORMAT_VERSION = 1
SCHEMA = "rough_sql"
"""Results have a schema to themselves, apart from the user's own tables."""
_IN_USE = "Conflicting lock|Could not set lock|file handle conflict|used by another process"
_SECONDS_BETWEEN_TRIES = 0.2
# DuckDB's row groups are made of whole vectors.
_VECTOR_ROWS, _USUAL_GROUP_VECTORS = 2_048, 60


def attach(engine: Engine, path: Path, settings: str) -> int | None:
    """Attach a file as `results`, and return its format version if it holds results."""
    attach_when_free(engine, path, settings)
    with damage_errors(path):
        try:
            [(version,)] = engine.execute(f"select format_version from results.{SCHEMA}.run")
        except (duckdb.CatalogException, duckdb.BinderException, ValueError):
            return None
    if not isinstance(version, int):
        return None
    check_version(path, version, FORMAT_VERSION)
    return version


def writing_settings(path: Path) -> str:
    """A new file gets the oldest storage format, which every DuckDB since 1.0 opens."""
    return "read_write" if path.exists() else "storage_version 'v1.0.0'"


def attach_for_writing(engine: Engine, path: Path, text_bytes: float = 0) -> None:
    """`text_bytes` is what long text adds to the memory that a row takes."""
    settings = writing_settings(path)
    # A row group cannot spill while it is written.
    vectors = max(int(engine.memory / 3 / max(text_bytes, 1) / _VECTOR_ROWS), 1)
    if vectors < _USUAL_GROUP_VECTORS:
        settings += f", row_group_size {vectors * _VECTOR_ROWS}"
    version = attach(engine, path, settings)
    if version is None and any(t.schema.lower() == SCHEMA for t in table_names(engine, "results")):
        raise InputError(f"{path} has tables of its own in the schema {SCHEMA}. Name another --db.")


def detach(engine: Engine, name: str, path: Path) -> None:
    """Close a database that was attached read-only."""
    with suppress(duckdb.FatalException):  # Damage may have stopped the whole engine.
        engine.connection.execute(f"use work; detach database if exists {name}")
    restore_locks(path)


def table_names(engine: Engine, attached: str) -> list[TableName]:
    found = engine.execute(
        "select table_schema, table_name from information_schema.tables "
        f"where table_catalog = '{attached}' order by all"
    )
    return [TableName(schema, name, schema == "main") for schema, name in found]


def tables_read(engine: Engine, rowset: str, path: Path) -> list[TableId]:
    """The tables of an attached database that a rowset reads, also through views."""
    # The optimizer would drop a table whose statistics answer the query.
    engine.execute("pragma disable_optimizer")
    plans = engine.execute(f"explain (format json) from {rowset}")
    engine.execute("pragma enable_optimizer")
    found = re.findall(r'"Table": (".*")', "".join(str(plan) for _, plan in plans))
    return [file_table(path, *name_parts(json.loads(name))[-2:]) for name in found]


def may_hold_results(source: object, options: ReadOptions) -> bool:
    """Whether a source is a DuckDB file, given without a table or a query to read from it."""
    if not isinstance(source, str | Path) or options.table or options.select:
        return False
    with suppress(OSError):
        return Path(source).is_file() and is_database(Path(source))
    return False


def is_in_place(path: Path) -> bool:
    """Whether results go into an existing database, and not into a new file."""
    return path.exists() and path.stat().st_size > 0


def check_writable(db: PathLike, options: RunOptions) -> None:
    """Find out now, and not after hours of work, that a database cannot take the results."""
    if scheme(db) or str(db) == STANDARD_OUTPUT:
        raise InputError(f"--db is a DuckDB file on this machine, and cannot be {db}.")
    path = Path(db)
    check_targets([f"{path}.wal"])  # DuckDB's log, whose longer name must be allowed too.
    if is_in_place(path):
        with closing(Engine(options)) as engine, damage_errors(path):
            attach_for_writing(engine, path)


@contextmanager
def open_database(db: PathLike, options: RunOptions) -> Iterator[tuple[Engine, int | None]]:
    """Open a database read-only. Yields an engine, and the format version if it holds results.

    A table's bare name is looked up among the results first, and then among the user's tables.
    """
    if not os.path.isfile(db):  # noqa: PTH113 (pathlib raises if the name is too long)
        raise InputError(f"There is no database at {db}. Make one with analyze --db.")
    engine = Engine(options)
    try:
        version = attach(engine, Path(db), "read_only")
        ours = f"results.{SCHEMA}," if version else ""
        engine.execute(f"set search_path = 'work.main,{ours}results.main'")
        with damage_errors(db):
            yield engine, version
    finally:
        detach(engine, "results", Path(db))


@contextmanager
def damage_errors(db: PathLike) -> Iterator[None]:
    """DuckDB checks a block of a database only when it first reads it."""
    try:
        yield
    except duckdb.Error as error:
        raise InputError(
            f"Cannot use {db}: {cause(error)} If it is damaged, "
            "restore it, or save the results to a new file with analyze --db."
        ) from error


def attach_when_free(engine: Engine, path: Path, settings: str, name: str = "results") -> None:
    wait = engine.options.wait
    deadline, is_first_try = time.monotonic() + wait, True
    while True:
        try:
            engine.execute(f"attach {literal(path.absolute())} as {name} (type duckdb, {settings})")
            return
        except duckdb.InterruptException:
            raise
        except duckdb.Error as error:
            if not re.search(_IN_USE, str(error)):
                problem = f"Cannot open {path} as a DuckDB database: {cause(error)}"
                raise InputError(problem) from error
            if not time.monotonic() < deadline:
                fix = "raise --wait" if wait else "pass --wait SECONDS"
                raise ResourceError(
                    f"{path} is locked by another program or connection. Close it there, or {fix}."
                ) from error
        if is_first_try:
            log(f"{path} is in use. Waiting up to {wait:g} s.")
            is_first_try = False
        time.sleep(_SECONDS_BETWEEN_TRIES)
