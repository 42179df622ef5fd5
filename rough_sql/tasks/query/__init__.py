"""Querying a result database."""

from pathlib import Path
from typing import Unpack

import duckdb

from rough_sql.engine.duckdb import is_one_select
from rough_sql.engine.templates import literal
from rough_sql.errors import InputError
from rough_sql.io.database import open_database
from rough_sql.io.outputs import PathLike
from rough_sql.options import RunOptions
from rough_sql.tasks.query.result import Answer

_ANSWER = "work.answer.rows"
"""Off the search path, so that SHOW TABLES does not list it."""


def query(db: PathLike, sql: str, **options: Unpack[RunOptions]) -> Answer:
    """Run one SELECT on a result database, which is opened read-only and closed again."""
    with open_database(db, options) as (engine, _):
        try:
            if not is_one_select(sql):
                raise InputError("Give one SELECT statement. The database is opened read-only.")
            engine.execute("create schema work.answer")
            engine.execute(f"create table {_ANSWER} as from query({literal(sql)})")
        except (*engine.query_errors, duckdb.IOException) as error:
            raise InputError(f"The query failed. {str(error).split('LINE ')[0].strip()}") from error
    return Answer(engine, _ANSWER, engine.count(_ANSWER), Path(db))
