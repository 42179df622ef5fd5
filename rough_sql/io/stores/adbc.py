"""Connecting to a database through ADBC, and telling what kind of error it gave."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rough_sql.engine.signals import interruptible
from rough_sql.errors import InputError, ResourceError, check_installed
from rough_sql.urls import POSTGRESQL, Url, redacted, scheme

# SQLSTATE classes: connection, deadlock, resources, locks, shutdown, system and internal errors.
_PASSING_STATES = ("08", "40", "53", "55", "57", "58", "XX")
# A failure to connect, or one in the middle of a stream, has only its text.
_PASSING = (
    r"(?i)connection refused|timed out|timeout expired|could not (translate|connect|receive|send)"
    r"|no route|unreachable|is the server running|closed the connection|no connection|SSL SYSCALL"
    r"|terminating connection|canceling statement|the database system is|too many|slots are"
    r"|connection (not open|reset|to server was lost)|no space left|out of memory"
)


@contextmanager
def connect(url: Url) -> Iterator[Any]:
    """A connection in which each statement is a transaction, until `begin`."""
    if scheme(url) in POSTGRESQL:
        check_installed("PostgreSQL", "adbc_driver_postgresql", extra="postgresql")
        from adbc_driver_postgresql.dbapi import connect as by_url
    else:
        check_installed("A database URL", "adbc_driver_manager", extra="adbc")
        # It loads the installed driver that is named as the URL's scheme is.
        from adbc_driver_manager.dbapi import connect as by_url
    with database_errors(f"connect to {url}"):
        connection = by_url(url.full, autocommit=True)
    with connection:
        yield connection


@contextmanager
def cursor_of(connection: Any, action: str) -> Iterator[Any]:
    """A cursor whose query a signal stops, and whose errors are ours."""
    with database_errors(action), connection.cursor() as cursor, interruptible(cursor.adbc_cancel):
        yield cursor


@contextmanager
def database_errors(action: str) -> Iterator[None]:
    """What a retry may get past is a ResourceError, and the rest is an InputError."""
    from adbc_driver_manager import Error
    from pyarrow import ArrowException

    try:
        yield
    except (Error, ArrowException, OSError, UnicodeError) as error:
        told, state = str(error).partition("Query was:")[0], getattr(error, "sqlstate", None)
        is_passing = state.startswith(_PASSING_STATES) if state else re.search(_PASSING, told)
        cause = re.sub(r"^.*(ERROR|FATAL):  |^[A-Z_]+: (\[libpq\] )?", "", told.partition("\n")[0])
        # The driver may quote the URL, so its own error is dropped.
        cause = re.sub(r"\S+://\S+", lambda url: redacted(url[0]), cause).rstrip(". ")
        if is_passing:
            raise ResourceError(f"Cannot {action}: {cause}. Check the server, and retry.") from None
        raise InputError(f"Cannot {action}: {cause}.") from None
