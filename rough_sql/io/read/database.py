"""A table or a query in a DuckDB database, which is opened read-only."""

import duckdb

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.engine.files import is_database
from rough_sql.engine.templates import identifier, literal
from rough_sql.engine.user_sql import as_rowset
from rough_sql.errors import InputError
from rough_sql.io.database import detach, is_in_use
from rough_sql.io.read.file import File
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import Staged, cause, check_names, positional, save_query
from rough_sql.io.types.substitutes import for_arrow, substituted
from rough_sql.wording import listed


def stage_file(engine: DuckDBEngine, file: File) -> Staged:
    if file.options.table is not None and file.options.select is not None:
        raise InputError("Pass either --table or --select, not both.")
    _attach(engine, file)
    try:
        select = file.options.select
        rowset = _table(engine, file) if select is None else _select(select)
        relation = engine.connection.sql(f"from {rowset}" if select is None else select)
        names, types = relation.columns, [str(type) for type in relation.types]
        check_names(file.name, names)
        rows = f"(from {rowset} as given({', '.join(positional(len(names)))}))"
        with engine.noting_files() as linked:
            parquet = save_query(engine, f"from {substituted(engine, rows, for_arrow)}", len(names))
    finally:
        detach(engine, "given", file.path)
    enums = frozenset(n for n, type in zip(names, types, strict=True) if type.startswith("ENUM"))
    return Staged([parquet], dict(enumerate(names)), Declarations(nominal=enums), linked=linked)


def _attach(engine: DuckDBEngine, file: File) -> None:
    if not is_database(file.path):
        raise InputError(f"{file.name} is not a DuckDB database. Export it to CSV or Parquet.")
    try:
        engine.execute(f"attach {literal(file.path.absolute())} as given (type duckdb, read_only)")
    except duckdb.Error as error:
        if not is_in_use(error):
            raise
        raise InputError(
            f"{file.name} is locked by a program that is writing to it. Close that one first."
        ) from error
    engine.execute("use given")


def _select(sql: str) -> str:
    try:
        rowset = as_rowset(sql)
    except duckdb.Error as error:
        raise InputError(f"--select is not valid SQL: {cause(error)}") from error
    if rowset is None:
        raise InputError("--select must be one SELECT statement.")
    return rowset


def _table(engine: DuckDBEngine, file: File) -> str:
    tables = {
        name if schema == "main" else f"{schema}.{name}": f"{identifier(schema)}.{identifier(name)}"
        for schema, name in engine.execute(
            "select table_schema, table_name from information_schema.tables "
            "where table_catalog = 'given' order by all"
        )
    }
    if not tables:
        raise InputError(f"{file.name} has no tables.")
    wanted = file.options.table
    if wanted is None and len(tables) > 1:
        raise InputError(f"{file.name} has {listed(list(tables))}. Choose one with --table.")
    for name, quoted in tables.items():
        if wanted is None or wanted.casefold() in (name.casefold(), f"main.{name.casefold()}"):
            return quoted
    raise InputError(f"--table: {file.name} has no table {wanted!r}, only {listed(list(tables))}.")
