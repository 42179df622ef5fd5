"""Opening result databases, and checking their format version."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.engine.templates import literal
from rough_sql.errors import InputError
from rough_sql.options import RunOptions
from rough_sql.outputs import PathLike

FORMAT_VERSION = 1
SCHEMA = "rough_sql"
"""Results have a schema to themselves, apart from the user's own tables."""


def attach(engine: DuckDBEngine, path: Path, settings: str) -> int | None:
    """Attach a file as `results`, and return its format version if it holds results."""
    try:
        engine.execute(f"attach {literal(path.absolute())} as results (type duckdb, {settings})")
    except duckdb.Error as error:
        if "lock" in str(error).lower():
            raise InputError(
                f"{path} is in use by another program. Close it there, or try again later."
            ) from error
        raise InputError(f"Cannot open {path} as a DuckDB database: {error}") from error
    try:
        [(version,)] = engine.execute(f"select format_version from results.{SCHEMA}.run")
    except (duckdb.CatalogException, duckdb.BinderException, ValueError):
        return None
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this rough-sql knows up to "
            f"{FORMAT_VERSION}. Upgrade rough-sql."
        )
    return int(version)


@contextmanager
def open_database(db: PathLike, options: RunOptions) -> Iterator[tuple[DuckDBEngine, int | None]]:
    """An engine that sees a database's tables, ours first, and its format version if it has one."""
    if not Path(db).is_file():
        raise InputError(f"There is no database at {db}. Make one with analyze --db.")
    engine = DuckDBEngine(options)
    version = attach(engine, Path(db), "read_only")
    ours = f"results.{SCHEMA}," if version else ""
    engine.execute(f"set search_path = 'work.main,{ours}results.main'")
    try:
        yield engine, version
    finally:
        engine.execute("use work; detach results")
