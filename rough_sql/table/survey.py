"""Finding out what each column holds: its kind, its values and its missing cells."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rough_sql.engine import Engine
from rough_sql.options import ColumnOptions
from rough_sql.sources import Kind, Source, SourceColumn
from rough_sql.table.model import CONCEPT_VALUE, DO_NOT_CARE, LOST, Column, MissingTokens

# Each column is counted by an aggregate of its own, and a query holds them all in memory.
_COLUMNS_PER_QUERY = 16


@dataclass(frozen=True)
class Survey:
    columns: dict[int, Column]
    consecutive: set[int]
    """The columns whose values are consecutive integers."""
    notices: dict[int, list[str]]
    readings: str
    distinct_values: str


def missing_tokens(options: ColumnOptions) -> MissingTokens:
    given = options.get("missing", ("?", "*", "NaN"))
    tokens = [str(token).strip() for token in ([given] if isinstance(given, str) else given)]
    codes = {"": LOST} | {token: DO_NOT_CARE if token == "*" else LOST for token in tokens}
    if "concept_value" in options:
        codes[options["concept_value"].strip()] = CONCEPT_VALUE
    return MissingTokens(codes, [n for n in map(_as_number, tokens) if not math.isnan(n)])


def survey(
    engine: Engine,
    source: Source,
    columns: Sequence[SourceColumn],
    tokens: MissingTokens,
    ignore_case: bool,
) -> Survey:
    spellings = _count_spellings(engine, source, columns, tokens)
    notices: dict[int, list[str]] = {column.index: [] for column in columns}
    kinds: dict[int, Kind] = {}
    known: dict[int, int] = {}
    has_kinds: dict[int, bool] = {}
    for index, cells, numbers, times, not_available, example, lowest_code in engine.fetch(
        "encode/survey", spellings=spellings
    ):
        kinds[index] = _kind(cells - not_available, numbers, times)
        known[index] = int(cells if kinds[index] == "text" else cells - not_available)
        has_kinds[index] = (lowest_code or LOST) < LOST
        if kinds[index] == "text" and not_available:
            notices[index].append(
                f"Column {source.columns[index].name!r} is text, so {example!r} counts as a value. "
                f"If it marks a missing cell, pass --missing {example}."
            )

    readings = engine.view(
        "encode/readings",
        spellings=spellings,
        kinds=engine.constants({"attribute": "int", "kind": "string"}, sorted(kinds.items())),
        ignore_case=ignore_case,
    )
    distinct_values = engine.create("encode/distinct_values", readings=readings)
    sizes, consecutive = {}, set()
    for index, size, is_consecutive, clash in engine.fetch(
        "encode/shapes", distinct_values=distinct_values
    ):
        sizes[index] = size
        if is_consecutive:
            consecutive.add(index)
        if clash is not None:
            notices[index].append(
                f"Column {source.columns[index].name!r} has values that differ only in case, such "
                f"as {clash!r}. They count as different; pass --ignore-case to merge them."
            )

    surveyed = {
        column.index: Column(
            column.index,
            column.name,
            column.type,
            kinds[column.index],
            size=sizes.get(column.index, 0),
            missing=source.rows - known[column.index],
            domain_size=sizes.get(column.index, 0),
            has_kinds=has_kinds[column.index],
        )
        for column in columns
    }
    return Survey(surveyed, consecutive, notices, readings, distinct_values)


def _count_spellings(
    engine: Engine, source: Source, columns: Sequence[SourceColumn], tokens: MissingTokens
) -> str:
    spellings = None
    for typed_numbers in (False, True):
        alike = [column for column in columns if (column.kind == "number") == typed_numbers]
        for start in range(0, len(alike), _COLUMNS_PER_QUERY):
            spellings = engine.append(
                spellings,
                "encode/spellings",
                source=source.relation,
                columns=alike[start : start + _COLUMNS_PER_QUERY],
                typed_numbers=typed_numbers,
                tokens=tokens,
            )
    assert spellings is not None
    return spellings


def _kind(cells: int, numbers: int, times: int) -> Kind:
    if cells and numbers == cells:
        return "number"
    return "time" if cells and times == cells else "text"


def _as_number(token: str) -> float:
    try:
        return float(token)
    except ValueError:
        return math.nan
