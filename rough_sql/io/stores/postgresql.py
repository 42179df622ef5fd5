"""Asking a PostgreSQL server about its tables."""

from typing import Any, NamedTuple

from rough_sql.engine.templates import render
from rough_sql.io.stores.tables import TableName


class ColumnType(NamedTuple):
    declared: str
    """Such as numeric(8,2), or a domain's name."""
    base: str
    """Without any length or domain."""
    is_enum: bool


def ask(cursor: Any, template: str, **parameters: Any) -> list[tuple[Any, ...]]:
    query = render(f"io/postgresql/{template}", parameters)
    return list(cursor.execute(query).fetchall())


def table_names(cursor: Any) -> list[TableName]:
    return [TableName(*row) for row in ask(cursor, "tables")]


def column_types(cursor: Any, table: TableName) -> dict[str, ColumnType]:
    return {name: ColumnType(*type) for name, *type in ask(cursor, "columns", table=table.quoted)}
