"""The input's cells for an output that has types: numbers as numbers, and holes as nulls.

A column of text gets a type only if that holds every known cell with all its digits.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rough_sql.engine.chunks import chunk_of
from rough_sql.engine.shards import WHOLE
from rough_sql.engine.spread import Spread
from rough_sql.io.read import SourceColumn
from rough_sql.io.read.source import HEAD
from rough_sql.table.kinds import find_readings
from rough_sql.table.missing import settle_among_text, shortened
from rough_sql.table.model import Column, Table
from rough_sql.table.notation import given_notation_options, notation_options
from rough_sql.table.roles import Roles
from rough_sql.table.spellings import aggregates_per_query, count_cells, count_spellings
from rough_sql.table.tokens import MissingTokens

_EXACT_IN_DOUBLE, _BEYOND_BIGINT, _DECIMAL_DIGITS = 2**53, 2**63, 38


@dataclass(frozen=True)
class TypedColumn:
    read: Column
    tokens: MissingTokens
    type: str
    """Its SQL type in the output."""
    is_long: bool = False
    """Whether it is cast from its text, because a double would drop digits."""


class _Needs(NamedTuple):
    """What a type needs in order to hold a column's values. table/type_needs.sql explains it."""

    attribute: int
    are_read: bool
    largest: float
    are_whole: bool
    fit_double: bool
    digits: int | None
    decimals: int
    have_clock: bool
    any_zoned: bool
    all_zoned: bool
    fit_timestamp: bool


def typed_columns(
    table: Table, columns: Sequence[SourceColumn], *, is_batch: bool = False
) -> dict[int, TypedColumn]:
    """How to type some columns, by index. For a batch, the types hold its model's values too."""
    coded = {c.index: c for c in (*table.attributes, table.decision) if c}
    columns = [column for column in columns if not column.is_nested]
    others = _probed(table, [column for column in columns if column.index not in coded])
    read = {c.index: coded.get(c.index) or others[c.index] for c in columns}
    stored = table.source.columns
    parsed = [
        column
        for column in read.values()
        if stored[column.index].type == "string"
        and column.kind != "text"
        and column.notation != "clock"
    ]
    identifiers = _identifiers(table)
    uncounted = [c for c in parsed if is_batch or c.index in others]
    types = _types(table, parsed, {c: _tokens_of(c, table.tokens, identifiers) for c in uncounted})
    # The first rows may hold only numbers, where later ones do not.
    for index in others.keys() - types.keys():
        if stored[index].type == "string":
            read[index] = others[index] = replace(others[index], kind="text", notation="plain")
    tokens = _with_text_tokens(table, [c for c in others.values() if c.kind == "text"])
    return {
        index: TypedColumn(
            column,
            _tokens_of(column, tokens, identifiers),
            *types.get(index, (stored[index].type, False)),
        )
        for index, column in read.items()
    }


def typed_rows(table: Table, columns: dict[int, TypedColumn], *, trim: bool = False) -> str:
    """A view like the source's, with some columns typed. `trim` cleans text as it is compared."""
    source = table.source
    if not columns:
        return source.rowset
    return table.engine.view(
        "table/typed", source=source.rowset, columns=source.columns, typed=columns, trim=trim
    )


def _probed(table: Table, columns: Sequence[SourceColumn]) -> dict[int, Column]:
    """Columns that were never coded, as their first rows suggest that they are read."""
    engine, source = table.engine, table.source
    found = {column.index: Column(**vars(column)) for column in columns}
    texts = [column for column in columns if column.type == "string"]
    if not (texts and source.declared.is_text and source.rows):
        return found
    rows = HEAD[: source.rows]
    first = replace(
        source, rowset=chunk_of(engine, source.head, rows), rows=len(rows), shards=WHOLE
    )
    given = given_notation_options(table.options)
    options = replace(
        table.options, **notation_options(c.notation for c in table.attributes) | given
    )
    # As labels, they stay text if their notation is in doubt, and no error is raised.
    roles = Roles(texts, categorical=frozenset(found))
    with engine.scratch():
        spellings = count_spellings(engine, shortened(engine, first, texts), texts, table.tokens)
        counts = count_cells(engine, spellings, table.tokens)
        readings, _ = find_readings(engine, source, roles, spellings, counts, options)
    return found | {i: replace(found[i], **reading._asdict()) for i, reading in readings.items()}


def _types(
    table: Table, columns: Sequence[Column], uncounted: Mapping[Column, MissingTokens]
) -> dict[int, tuple[str, bool]]:
    """The type of each column that one fits, and whether it is long.

    `table.distinct_values` lacks the cells of the `uncounted` columns, so those are scanned.
    """
    groups = [[column for column in columns if column not in uncounted]]
    step = aggregates_per_query(table.engine)
    groups += [list(uncounted)[start : start + step] for start in range(0, len(uncounted), step)]
    coded = {c.index for c in (*table.attributes, table.decision) if c}
    kinds = {column.index: column.kind for column in columns}
    types = {}
    for group in filter(None, groups):
        given = {
            "counted": [column.index for column in group if column.index in coded],
            "source": table.source.rowset,
            "scanned": [(column, uncounted[column]) for column in group if column in uncounted],
            "times": [column.index for column in group if column.kind == "time"],
        }
        if group[0] in uncounted:
            values = Spread(table.distinct_values)
            pieces = table.engine.gather(table.shards, "table/type_needs", spread=values, **given)
        else:
            pieces = table.from_values("table/type_needs", **given)
        for row in table.engine.fetch("table/merged_needs", needs=pieces):
            needs = _Needs(*row)
            choose = _time_type if kinds[needs.attribute] == "time" else _number_type
            if needs.are_read and (type := choose(needs)):
                types[needs.attribute] = type
    return types


def _number_type(needs: _Needs) -> tuple[str, bool] | None:
    if needs.are_whole and needs.largest < _EXACT_IN_DOUBLE:
        return "bigint", False
    if needs.fit_double and not (needs.are_whole and needs.digits):
        return "double", False
    if needs.digits is None or needs.digits + needs.decimals > _DECIMAL_DIGITS:
        return None
    if needs.are_whole and needs.largest < _BEYOND_BIGINT:
        return "bigint", True
    return f"decimal({_DECIMAL_DIGITS}, {needs.decimals})", True


def _time_type(needs: _Needs) -> tuple[str, bool] | None:
    if not needs.fit_timestamp or needs.any_zoned != needs.all_zoned:
        return None
    if needs.all_zoned:
        return "timestamptz", False
    return "timestamp" if needs.have_clock else "date", False


def _with_text_tokens(table: Table, texts: Sequence[Column]) -> MissingTokens:
    """The table's tokens, and those such as NA that are missing in text that was never coded."""
    engine, source, tokens = table.engine, table.source, table.tokens
    if not (texts and source.declared.is_delimited):
        return tokens
    found = engine.fetch_each(
        source.shards, "table/have_tokens", source=source.rowset, columns=texts, tokens=tokens
    )
    have_tokens = map(any, zip(*found, strict=True))
    doubtful = [column for column, has in zip(texts, have_tokens, strict=True) if has]
    if not doubtful:
        return tokens
    with engine.scratch():
        spellings = count_spellings(engine, shortened(engine, source, doubtful), doubtful, tokens)
        counts = count_cells(engine, spellings, tokens)
    return settle_among_text(engine, source, tokens, counts, doubtful, {})


def _tokens_of(
    column: Column, tokens: MissingTokens, identifiers: Collection[int]
) -> MissingTokens:
    """A code for a hole, such as 99, is some row's id. It counts there only if given by name."""
    if column.index in identifiers:
        codes = {t: code for t, code in tokens.codes.items() if not any(map(str.isdigit, t))}
        tokens = replace(tokens, codes=codes)
    return tokens.of(column)


def _identifiers(table: Table) -> set[int]:
    """The id, and the columns that left the attributes as identifiers."""
    source, options = table.source, table.options
    found = {table.id.index} if table.id else set()
    if options.attributes is None:
        ignored = source.named(options.ignore, "--ignore")
        others = (*table.attributes, table.decision, *table.empty, *ignored)
        found |= set(range(len(source.columns))) - {column.index for column in others if column}
    return found
