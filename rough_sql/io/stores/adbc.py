"""Connecting to a database through ADBC, to read from it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from rough_sql.engine.signals import interruptible
from rough_sql.errors import check_installed
from rough_sql.io.stores.errors import database_errors
from rough_sql.urls import POSTGRESQL, Url, scheme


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
    with adbc_errors(f"connect to {url}"):
        connection = by_url(url.full, autocommit=True)
    with connection:
        yield connection


@contextmanager
def cursor_of(connection: Any, action: str) -> Iterator[Any]:
    """A cursor whose query a signal stops, and whose errors are ours."""
    with adbc_errors(action), connection.cursor() as cursor, interruptible(cursor.adbc_cancel):
        yield cursor


def adbc_errors(action: str) -> AbstractContextManager[None]:
    from adbc_driver_manager import Error

    return database_errors(action, Error)
