"""Finding out what each column holds: its kind, its values and its missing cells."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from rough_sql.engine import Engine
from rough_sql.engine.spread import Spread
from rough_sql.io.read import Source, SourceColumn
from rough_sql.options import LoadOptions
from rough_sql.table.doubts import LIKELY_CODES, lone_code_notices, unmatched_notices
from rough_sql.table.identifiers import is_named_as_code
from rough_sql.table.kinds import Reading, find_readings
from rough_sql.table.missing import (
    hole_mark_notices,
    missing_tokens,
    settle_among_text,
    text_token_notices,
)
from rough_sql.table.model import Column
from rough_sql.table.roles import Roles
from rough_sql.table.spellings import Spellings, count_cells, count_spellings, read_spellings
from rough_sql.table.spread import VALUE_KEY, from_values, spread_measurements, spread_readings
from rough_sql.table.tokens import LOST, MissingTokens

# From this many rows, the first few are probed for columns of measurements.
_LARGE_ROWS, _PROBED_ROWS = 100_000, 2_000


@dataclass(frozen=True)
class Survey:
    columns: dict[int, Column]
    integer_spans: dict[int, float]
    """For each column of integers, how many there are from its least to its greatest."""
    notices: dict[int, list[str]]
    """For each column."""
    tokens: MissingTokens
    token_notices: list[str]
    spellings: Spellings
    """The table behind `readings`, to be dropped once the codes are assigned."""
    readings: str
    distinct_values: str
    spread_values: tuple[Spread, ...]
    """Those of `readings` are first, if the spellings have shards."""
    spelt: Collection[int]
    """The columns in `readings`."""

    def with_values_here(
        self, engine: Engine, uncut: Collection[int], cut: Collection[int]
    ) -> "Survey":
        """With the `uncut` columns in `readings` and `distinct_values` on a cluster's driver."""
        rowset, shards = self.spellings
        if shards.is_whole:
            return self
        here = engine.gather(shards, "table/of_attributes", rowset=self.readings, attributes=uncut)
        engine.drop(rowset)
        engine.append(self.distinct_values, "table/distinct_values", readings=here)
        spelt, *spread = self.spread_values
        if kept := [index for index in cut if index in self.spelt]:
            values = engine.view("table/of_attributes", rowset=spelt.rowset, attributes=kept)
            spread.append(replace(spelt, rowset=values))
        else:
            engine.drop(spelt.rowset)
        return replace(self, spellings=Spellings(here), readings=here, spread_values=tuple(spread))


class _Shape(NamedTuple):
    """A row of table/merged_shapes.sql. The defaults are those of a column with no known value."""

    size: int = 0
    known: int = 0
    integer_span: float | None = None
    case_example: str | None = None
    spacing_example: str | None = None
    lowest: float = 0
    highest: float = 0
    lowest_other: float = 0
    highest_other: float = 0


def survey(engine: Engine, source: Source, roles: Roles, options: LoadOptions) -> Survey:
    tokens = missing_tokens(source, options)
    columns = [*roles.candidates, *([roles.decision] if roles.decision else [])]
    measurements = _measurements(engine, source, roles, tokens, options)
    spelt = [column for column in columns if column not in measurements]
    spellings = count_spellings(engine, source, spelt, tokens)
    counts = count_cells(engine, spellings, tokens)
    how, notices = find_readings(engine, source, roles, spellings, counts, options)

    texts = [column for column in spelt if how[column.index].kind == "text"]
    tokens = settle_among_text(engine, source, tokens, counts, texts, roles.domains)
    for column in texts:
        notices[column.index] += text_token_notices(column, counts[column.index], tokens)

    read = [_unsized(column, how[column.index]) for column in spelt]
    # Where every cell is short, doubles tell the values apart, and the query is quicker to plan.
    is_exact = any(cells.may_exceed_a_double for cells in counts.values())
    readings = read_spellings(
        engine, spellings, read, tokens, options.ignore_case, is_exact=is_exact
    )
    if any(column.notation != "plain" for column in read):
        # Parsed once, since the readings are read three times.
        readings = engine.create_each(spellings.shards, "engine/copy", rowset=readings)
        engine.drop(spellings.rowset)
        spellings = spellings._replace(rowset=readings)
    if spellings.shards.is_whole:
        distinct_values, spread = engine.create("table/distinct_values", readings=readings), []
    else:
        distinct_values = engine.empty(VALUE_KEY | {"weight": "bigint"})
        spread = [spread_readings(engine, spellings.shards, readings)]
    measured = [_unsized(column, Reading(column.kind)) for column in measurements]
    read += measured
    counted = [
        engine.view("table/measurements", source=source.rowset, column=column, tokens=tokens)
        for column in measured
    ]
    if counted and not source.shards.is_whole:
        spread.append(spread_measurements(engine, source.shards, counted))
    else:
        for view in counted:
            engine.append(distinct_values, "engine/copy", rowset=view)
    with engine.scratch():
        pieces = from_values(engine, distinct_values, spread, "table/shapes", codes=LIKELY_CODES)
        rows = engine.fetch("table/merged_shapes", shapes=pieces)
    shapes = {index: _Shape(*shape) for index, *shape in rows}

    surveyed, spans = {}, {}
    for column in read:
        index, shape = column.index, shapes.get(column.index, _Shape())
        if shape.integer_span is not None and column.kind == "number":
            spans[index] = shape.integer_span
        is_labels = index in roles.categorical or (index in spans and is_named_as_code(column))
        notices[index] += _value_notices(column, shape)
        surveyed[index] = replace(
            column,
            size=shape.size,
            missing=source.rows - int(shape.known),
            domain_size=shape.size,
            has_kinds=index in counts and (counts[index].lowest_missing_code or LOST) < LOST,
            is_nominal=is_labels and column.kind != "text" and index not in roles.cuts,
        )
    token_notices = [
        *unmatched_notices(engine, source, options, readings, spellings.shards, measurements),
        *hole_mark_notices(texts, counts, tokens),
    ]
    return Survey(
        surveyed,
        spans,
        notices,
        tokens,
        token_notices,
        spellings,
        readings,
        distinct_values,
        tuple(spread),
        counts.keys(),
    )


def _unsized(column: SourceColumn, how: Reading) -> Column:
    return Column(column.index, column.name, column.type, how.kind, notation=how.notation)


def _value_notices(column: Column, shape: _Shape) -> list[str]:
    notices = []
    if shape.case_example is not None:
        notices.append(
            f"Column {column.name!r} has values that differ only in case, such as "
            f"{shape.case_example!r}. They count as different; pass --ignore-case to merge them."
        )
    if shape.spacing_example is not None:
        notices.append(
            f"Column {column.name!r} has values that differ only in spacing or case, such as "
            f"{shape.spacing_example!r}. They count as different."
        )
    # One other value is too few to say what is far from it.
    if column.kind == "number" and shape.lowest_other != shape.highest_other:
        ends = shape.lowest, shape.lowest_other, shape.highest_other, shape.highest
        notices += lone_code_notices(column.name, ends)
    return notices


def _measurements(
    engine: Engine, source: Source, roles: Roles, tokens: MissingTokens, options: LoadOptions
) -> list[SourceColumn]:
    """Typed columns with so many values that they will be cut, and are worth a faster path."""
    typed = [
        column
        for column in roles.candidates
        if column.kind != "text"
        and column.index not in roles.categorical
        and not is_named_as_code(column)
    ]
    if (
        not typed
        or source.rows < _LARGE_ROWS
        or options.discretize == "none"
        or any(code != LOST for code in tokens.numbers.values())
    ):
        return []
    (varieties,) = engine.fetch(
        "table/variety", source=source.head, columns=typed, rows=_PROBED_ROWS
    )
    varied = [c for c, variety in zip(typed, varieties, strict=True) if 2 * variety > _PROBED_ROWS]
    # The usual path creates the tables that this one appends to, so it must keep a column.
    return varied if roles.decision or len(varied) < len(roles.candidates) else varied[1:]
