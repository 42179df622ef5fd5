"""Columns that name rows (identifiers), and columns of integers that name things (codes)."""

import re
from itertools import takewhile

from rough_sql.engine import Engine
from rough_sql.io.read import Source, SourceColumn
from rough_sql.table.model import Column

IDENTIFIERS_FROM_ROWS = 50
_IDENTIFIER_WORDS = ("id", "nbr", "key")
_CODE_WORDS = (*_IDENTIFIER_WORDS, "code", "zip", "postcode")
# With this many rows for each value, a column such as ward_id names groups and not rows.
_ROWS_PER_CODE = 5
# An identifier may have a few missing cells. With many, values differ by chance.
_LEAST_KNOWN_SHARE = 0.9
# What pandas and R's readr call a column that had no name in the file that they read.
_PLACEHOLDER = r"|Unnamed: \d+(\.\d+)*|\.\.\.\d+"
# Each time that pandas saves a frame with its index and reads it back, it adds one of these.
_REREAD_INDEX = r"Unnamed: 0(\.\d+)*"


def last_word(name: str) -> str:
    """A name's last word, in lower case.

    >>> [last_word(name) for name in ("ward_id", "wardID", "Ward Id", "ZIPCode", "valid")]
    ['id', 'id', 'id', 'code', 'valid']
    """
    spaced = re.sub(r"(?<=[^A-Z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return "".join(re.findall(r"[^\W_]+", spaced)[-1:]).lower()


def is_named_as_code(column: SourceColumn) -> bool:
    return last_word(column.name) in _CODE_WORDS


def is_saved_index(source: Source, column: SourceColumn) -> bool:
    """Whether pandas says so. Its name for an unnamed index outlives the file's metadata."""
    is_declared = column.name in source.declared.index
    return is_declared or bool(re.fullmatch(r"__index_level_\d+__", column.name))


def row_names(engine: Engine, source: Source) -> set[int]:
    """The unnamed columns that a table starts with, if together they tell all its rows apart.

    That is how R writes row names to a text file, and pandas each level of its index.
    """

    def is_unnamed(column: SourceColumn) -> bool:
        is_placeholder = re.fullmatch(_PLACEHOLDER, column.name)
        return bool(is_placeholder) or column.name in source.declared.unnamed

    leading = list(takewhile(is_unnamed, source.columns))
    if not leading:
        return set()
    key = [f"s{column.index}" for column in leading]
    with engine.scratch():
        cells = engine.view("engine/columns", rowset=source.rowset, columns=key)
        grouped = engine.grouped(source.shards, cells, key)
        distinct = engine.count_each(source.shards, engine.view("engine/distinct", rowset=grouped))
    return {c.index for c in leading} if distinct == source.rows else set()


def is_identifier(column: Column, rows: int, integer_span: float | None) -> bool:
    """`integer_span` counts the integers from its least value to its greatest, if all are such."""
    known = rows - column.missing
    if re.fullmatch(_REREAD_INDEX, column.name) and (integer_span or column.size == rows):
        return True
    if rows < IDENTIFIERS_FROM_ROWS:
        return False
    if last_word(column.name) in _IDENTIFIER_WORDS and known < _ROWS_PER_CODE * column.size:
        return True
    is_consecutive = integer_span is not None and integer_span <= rows
    is_distinct = column.size == known >= _LEAST_KNOWN_SHARE * rows
    return is_distinct and (column.kind == "text" or is_consecutive)
