"""A table or a query in a DuckDB database, which is opened read-only."""

import duckdb

from rough_sql.engine import Engine
from rough_sql.engine.files import is_database
from rough_sql.engine.user_sql import as_rowset
from rough_sql.errors import InputError, cause
from rough_sql.io.database import attach_when_free, detach, table_names, tables_read
from rough_sql.io.names import positional
from rough_sql.io.read.file import File
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import Staged, check_names, save_query
from rough_sql.io.stores.native_types import noted
from rough_sql.io.stores.tables import choose_table
from rough_sql.io.types.substitutes import for_arrow, substituted


def stage_file(engine: Engine, file: File) -> Staged:
    if not is_database(file.path):
        raise InputError(f"{file.name} is not a DuckDB database. Export it to CSV or Parquet.")
    attach_when_free(engine, file.path, "read_only", "given")
    try:
        engine.execute("use given")
        select = file.options.select
        if select is None:
            rowset = choose_table(
                file.name, table_names(engine, "given"), file.options.table
            ).quoted
        else:
            rowset = _select(select)
        relation = engine.connection.sql(f"from {rowset}" if select is None else select)
        names, types = relation.columns, [str(type) for type in relation.types]
        check_names(file.name, names)
        rows = f"(from {rowset} as given({', '.join(positional(len(names)))}))"
        with engine.noting_files() as linked:
            parquet = save_query(engine, f"from {substituted(engine, rows, for_arrow)}", len(names))
        read = tables_read(engine, rowset, file.path)
    finally:
        detach(engine, "given", file.path)
    enums = frozenset(n for n, type in zip(names, types, strict=True) if type.startswith("ENUM"))
    own = noted(engine, parquet, "duckdb", dict(zip(names, types, strict=True)))
    declared = Declarations(nominal=enums, types=own)
    return Staged([parquet], dict(enumerate(names)), declared, linked=[*linked, *read])


def _select(sql: str) -> str:
    try:
        rowset = as_rowset(sql)
    except duckdb.Error as error:
        raise InputError(f"--select is not valid SQL: {cause(error)}") from error
    if rowset is None:
        raise InputError("--select must be one SELECT statement.")
    return rowset
