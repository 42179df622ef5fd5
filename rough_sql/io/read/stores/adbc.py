"""A table or a query behind an ADBC driver."""

from dataclasses import replace
from typing import Any

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read.arrow import stage_batches
from rough_sql.io.read.staging import Staged
from rough_sql.io.read.stores.postgresql import stage_postgresql
from rough_sql.io.stores.adbc import adbc_errors, connect, cursor_of
from rough_sql.options import ReadOptions
from rough_sql.urls import Url


def stage_url(engine: Engine, url: Url, options: ReadOptions) -> Staged:
    with connect(url) as connection:
        return stage_connection(engine, connection, options, url)


def stage_connection(
    engine: Engine, connection: Any, options: ReadOptions, name: str = "the database"
) -> Staged:
    with adbc_errors(f"read {name}"):
        is_postgresql = connection.adbc_get_info().get("vendor_name") == "PostgreSQL"
    if is_postgresql:
        return stage_postgresql(engine, connection, options, name)
    if not options.table and not options.select:
        raise InputError(f"Say what to read from {name} with --table or --select.")
    # Each database quotes names in its own way, so this one is passed on as it is.
    query = options.select or f"select * from {options.table}"
    with cursor_of(connection, f"read {name}") as cursor:
        staged = stage_batches(engine, name, cursor.execute(query).fetch_record_batch())
    return replace(staged, name=options.table or "the query")
