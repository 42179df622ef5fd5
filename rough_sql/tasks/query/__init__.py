"""Querying a result database."""

from pathlib import Path

from rough_sql.engine.user_sql import as_rowset
from rough_sql.errors import InputError
from rough_sql.io.database import open_database, tables_read
from rough_sql.io.places import Input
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
            if (rowset := as_rowset(sql)) is None:
                raise InputError("Give one SELECT statement. The database is opened read-only.")
            engine.execute("create schema work.answer")
            with engine.noting_files() as linked:
                engine.execute(f"create table {_ANSWER} as from {rowset}")
            inputs: list[Input] = [
                Path(db).absolute(),
                *linked,
                *tables_read(engine, rowset, Path(db)),
            ]
        except (*engine.query_errors, UnicodeError) as error:
            raise InputError(f"The query failed. {str(error).split('LINE ')[0].strip()}") from error
    return Answer(engine, _ANSWER, engine.count(_ANSWER), inputs)
