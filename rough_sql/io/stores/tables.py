"""Finding a database's table by the name that a user gave."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rough_sql.engine.templates import identifier
from rough_sql.errors import InputError
from rough_sql.wording import listed

MARK = "Written by rough-sql, which may replace it."
"""The comment on a table that we made."""


class TableName(NamedTuple):
    schema: str
    name: str
    is_visible: bool = True
    """Whether its name is enough, without the schema's."""

    def __str__(self) -> str:
        return self.name if self.is_visible else f"{self.schema}.{self.name}"

    @property
    def quoted(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.name)}"


def name_parts(text: str) -> list[str]:
    """A name, split at each dot that is outside double quotes.

    >>> name_parts('sales."2024.q1"')
    ['sales', '2024.q1']
    """
    parts = re.findall(r'"((?:[^"]|"")*)"|([^.]+)', text)
    return [bare or quoted.replace('""', '"') for quoted, bare in parts]


def find_table(tables: Sequence[TableName], wanted: str) -> TableName | None:
    """The table with that very name, or else the only one that has it in another case."""
    for fold in (str, str.casefold):
        spellings = ([fold(wanted)], name_parts(fold(wanted)))
        found = [
            table
            for table in tables
            if [fold(table.schema), fold(table.name)] in spellings
            or (table.is_visible and [fold(table.name)] in spellings)
        ]
        if len(found) > 1:
            names = listed([table.quoted for table in found])
            raise InputError(f"The table {wanted!r} could be {names}. Give its exact name.")
        if found:
            return found[0]
    return None


def choose_table(database: str, tables: Sequence[TableName], wanted: str | None) -> TableName:
    """The table to read: the one that --table names, or else the only one."""
    names = listed([str(table) for table in tables])
    if not tables:
        raise InputError(f"{database} has no tables.")
    if wanted is None and len(tables) > 1:
        raise InputError(f"{database} has {names}. Choose one with --table.")
    found = tables[0] if wanted is None else find_table(tables, wanted)
    if not found:
        raise InputError(f"--table: {database} has no table {wanted!r}, only {names}.")
    return found


def as_subquery(select: str) -> str:
    """A user's SELECT for another database, in which only a query can stand."""
    return f"(\n{select.strip().rstrip(';')}\n)"
