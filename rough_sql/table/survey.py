"""Finding out what each column holds: its kind, its values and its missing cells."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from rough_sql.engine import Engine
from rough_sql.io.read import Kind, Source, SourceColumn
from rough_sql.io.read.missing import DO_NOT_CARE_TOKEN, cleaned, given_tokens
from rough_sql.options import LoadOptions
from rough_sql.table.identifiers import is_named_as_code
from rough_sql.table.model import (
    CONCEPT_VALUE,
    CONTINUOUS_ABOVE,
    DO_NOT_CARE,
    LOST,
    Column,
    MissingTokens,
    Notation,
)
from rough_sql.table.notation import KINDS, choose_notations, find_fits
from rough_sql.table.roles import Roles
from rough_sql.table.spellings import count_spellings, read_spellings

# From this many rows, the first few are probed for columns of measurements.
_LARGE_ROWS, _PROBED_ROWS = 100_000, 2_000


@dataclass(frozen=True)
class Survey:
    columns: dict[int, Column]
    integer_spans: dict[int, float]
    """For each column of integers, how many there are from its least to its greatest."""
    notices: dict[int, list[str]]
    tokens: MissingTokens
    spellings: str
    """The table behind `readings`, to be dropped once the codes are assigned."""
    readings: str
    distinct_values: str


class _Tally(NamedTuple):
    """A row of table/survey.sql."""

    attribute: int
    known: int
    numbers: int
    times: int
    numerals: int
    has_dates: bool
    not_available: str | None
    lowest_missing_code: int | None

    @property
    def plain_kind(self) -> Kind:
        # This includes a column of nothing but NA, as R writes an empty one: both counts are 0.
        if self.numbers == self.known:
            return "number"
        return "time" if self.times == self.known else "text"


def missing_tokens(source: Source, options: LoadOptions) -> MissingTokens:
    labels = set(chain.from_iterable(source.declared.domains.values()))
    tokens = ["", *given_tokens(options, labels)]
    codes = {token: DO_NOT_CARE if token == DO_NOT_CARE_TOKEN else LOST for token in tokens}
    given = options.concept_value
    concept_value = source.declared.concept_value if given is None else given
    if concept_value is not None:
        codes[cleaned(concept_value)] = CONCEPT_VALUE
    return MissingTokens(codes)


def survey(engine: Engine, source: Source, roles: Roles, options: LoadOptions) -> Survey:
    tokens = missing_tokens(source, options)
    columns = [*roles.candidates, *([roles.decision] if roles.decision else [])]
    measurements = _measurements(engine, source, roles, tokens, options)
    spellings = count_spellings(
        engine, source, [c for c in columns if c not in measurements], tokens
    )
    tallies = {row[0]: _Tally(*row) for row in engine.fetch("table/survey", spellings=spellings)}
    notations, notices = _notations(engine, source, roles, spellings, tallies, options)
    kinds = {
        c.index: _kind(source, c, tallies.get(c.index), notations.get(c.index)) for c in columns
    }

    how = {index: (kind, notations.get(index, "plain")) for index, kind in kinds.items()}
    readings = read_spellings(engine, spellings, how, tokens, options.ignore_case)
    if notations:
        # Parsed once, since the readings are read three times.
        readings = engine.store(readings)
        engine.drop(spellings)
        spellings = readings
    distinct_values = engine.create("table/distinct_values", readings=readings)
    for column in measurements:
        engine.append(
            distinct_values,
            "table/measurements",
            source=source.rowset,
            column=Column(**vars(column)),
            tokens=tokens,
        )
    shapes = {
        index: shape
        for index, *shape in engine.fetch("table/shapes", distinct_values=distinct_values)
    }

    surveyed, spans = {}, {}
    for column in columns:
        index, tally = column.index, tallies.get(column.index)
        size, known, span, case_clash, spacing_clash = shapes.get(index, (0, 0, None, None, None))
        if span is not None and kinds[index] == "number":
            spans[index] = span
        is_code = index in spans and is_named_as_code(column)
        is_nominal = (is_code or index in roles.categorical) and index not in roles.cuts
        if tally and kinds[index] == "text" and tally.not_available:
            notices[index].append(
                f"Column {column.name!r} is text, so {tally.not_available!r} counts as a value. "
                f"If it marks a missing cell, pass --missing {tally.not_available}, "
                "and --missing again for each other token in use, such as '?'."
            )
        if case_clash is not None:
            notices[index].append(
                f"Column {column.name!r} has values that differ only in case, such as "
                f"{case_clash!r}. They count as different; pass --ignore-case to merge them."
            )
        if spacing_clash is not None:
            notices[index].append(
                f"Column {column.name!r} has values that differ only in spacing or case, such as "
                f"{spacing_clash!r}. They count as different."
            )
        surveyed[index] = Column(
            index,
            column.name,
            column.type,
            kinds[index],
            size=size,
            missing=source.rows - int(known),
            domain_size=size,
            has_kinds=tally is not None and (tally.lowest_missing_code or LOST) < LOST,
            notation=notations.get(index, "plain"),
            is_nominal=is_nominal and kinds[index] != "text",
        )
    return Survey(surveyed, spans, notices, tokens, spellings, readings, distinct_values)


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
        "table/variety", source=source.rowset, columns=typed, rows=_PROBED_ROWS
    )
    varied = [c for c, variety in zip(typed, varieties, strict=True) if 2 * variety > _PROBED_ROWS]
    # The usual path creates the tables that this one appends to, so it must keep a column.
    return varied if roles.decision or len(varied) < len(roles.candidates) else varied[1:]


def _notations(
    engine: Engine,
    source: Source,
    roles: Roles,
    spellings: str,
    tallies: dict[int, _Tally],
    options: LoadOptions,
) -> tuple[dict[int, Notation], dict[int, list[str]]]:
    """The notation of each column that is not plain, and notices for every column."""
    notices: dict[int, list[str]] = {column.index: [] for column in source.columns}
    notations: dict[int, Notation] = {}
    doubtful, plain_numbers = [], []
    for index, tally in tallies.items():
        column = source.columns[index]
        if column.kind != "text" or column.name in source.declared.nominal:
            continue
        if column.name in source.declared.numeric:
            if tally.plain_kind != "number":
                notations[index] = "declared"
        elif tally.plain_kind == "number":
            plain_numbers.append(index)
        elif tally.plain_kind == "text" and 5 * tally.numerals >= 4 * tally.known:
            # Four in five of its cells start as a number or a date does.
            doubtful.append(index)
    if not doubtful and options.decimal != "comma":
        return notations, notices

    # Beside decimal commas, a plain 12.500 may be twelve thousand and five hundred.
    has_dates = any(tallies[index].has_dates for index in doubtful)
    fits = find_fits(engine, spellings, [*doubtful, *plain_numbers], has_dates)
    uncut = roles.categorical | ({roles.decision.index} if roles.decision else set())
    chosen, decisions = choose_notations(source, fits, uncut, options)
    for index, notice in decisions.items():
        notices[index].append(notice)
    for fit in fits:
        index, tally = fit.attribute, tallies[fit.attribute]
        is_text = index in doubtful and index not in chosen and index not in roles.categorical
        is_mostly_numbers = 20 * tally.numbers >= 19 * tally.known
        if is_text and (fit.spellings > CONTINUOUS_ABOVE or is_mostly_numbers):
            notices[index].append(
                f"Column {source.columns[index].name!r} looks like numbers or dates, but cells "
                f"such as {(fit.unread or fit.unplain or '')[:60]!r} make it text, which is never "
                "cut. Correct them or name them in --missing, or confirm it with --categorical."
            )
    return notations | chosen, notices


def _kind(
    source: Source, column: SourceColumn, tally: _Tally | None, notation: Notation | None
) -> Kind:
    if tally is None:
        return column.kind
    if notation:
        return KINDS[notation]
    is_labels = column.type == "string" and column.name in source.declared.nominal
    return "text" if is_labels else tally.plain_kind
