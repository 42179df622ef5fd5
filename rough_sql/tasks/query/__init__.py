"""Querying a result database."""

from pathlib import Path

import duckdb

from rough_sql.engine.duckdb import is_one_select
from rough_sql.engine.templates import literal
from rough_sql.errors import InputError
from rough_sql.io.database import open_database
from rough_sql.options import RunOptions
from rough_sql.settings import task
from rough_sql.tasks.query.result import Answer
from rough_sql.tasks.query.settings import QuerySettings

_ANSWER = "work.answer.rows"
"""Off the search path, so that SHOW TABLES does not list it."""


@task(QuerySettings)
def query(settings: QuerySettings) -> Answer:
    """Run one SELECT on a result database, which is opened read-only and closed again."""
    db, sql = settings.db, settings.sql
    with open_database(db, settings.part(RunOptions)) as (engine, _):
        try:
            if not is_one_select(sql):
                raise InputError("Give one SELECT statement. The database is opened read-only.")
            engine.execute("create schema work.answer")
            engine.execute(f"create table {_ANSWER} as from query({literal(sql)})")
        except (*engine.query_errors, duckdb.IOException) as error:
            raise InputError(f"The query failed. {str(error).split('LINE ')[0].strip()}") from error
    return Answer(engine, _ANSWER, engine.count(_ANSWER), Path(db))
