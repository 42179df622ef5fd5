"""Opening an SQLite file.

This uses Python's own SQLite, not ADBC's. A second copy of the library in one process would not
see the locks of the caller's connections, and ADBC guesses each type from the first rows alone.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rough_sql.engine.signals import interruptible
from rough_sql.errors import InputError, ResourceError
from rough_sql.io.stores.tables import TableName

BATCH_CELLS = 100_000
"""So many cells pass through Python at a time."""
_TRANSIENT = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_NOMEM")
_LEAST_WAIT = 5.0
"""Seconds. Other programs lock the file for a moment at each write."""


@contextmanager
def connect(path: Path | None, mode: str, wait: float, action: str) -> Iterator[sqlite3.Connection]:
    """`mode` is ro, rw or rwc. No path gives an empty database."""
    uri = f"{path.absolute().as_uri()}?mode={mode}" if path else ":memory:"
    timeout = max(wait, _LEAST_WAIT)
    try:
        with (
            closing(
                sqlite3.connect(uri, timeout=timeout, isolation_level=None, uri=True)
            ) as connection,
            interruptible(connection.interrupt),
        ):
            yield connection
    except (sqlite3.Error, UnicodeError) as error:
        problem = f"Cannot {action}: {str(error).rstrip('.')}."
        if getattr(error, "sqlite_errorname", "").startswith(_TRANSIENT):
            fix = "If another program is using it, raise --wait."
            raise ResourceError(f"{problem} {fix}") from error
        raise InputError(problem) from error


def table_names(connection: sqlite3.Connection) -> list[TableName]:
    names = connection.execute(
        "select name from sqlite_master "
        "where type in ('table', 'view') and name not glob 'sqlite_*' order by name"
    )
    return [TableName("main", name) for (name,) in names]


def column_types(connection: sqlite3.Connection, name: str) -> dict[str, str]:
    """Each column's declared type, which may be empty."""
    return dict(connection.execute("select name, type from pragma_table_xinfo(?)", [name]))
