"""Finding out whether each column holds text, numbers or times, and in which notation."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from rough_sql.engine import Engine
from rough_sql.io.read import Kind, Source, SourceColumn
from rough_sql.options import LoadOptions
from rough_sql.table.model import CONTINUOUS_ABOVE, Notation
from rough_sql.table.notation import KINDS, choose_notations, find_fits
from rough_sql.table.roles import Roles
from rough_sql.table.spellings import CellCounts, Spellings


class Reading(NamedTuple):
    """How a column's cells are read."""

    kind: Kind
    notation: Notation = "plain"


def find_readings(
    engine: Engine,
    source: Source,
    roles: Roles,
    spellings: Spellings,
    counts: Mapping[int, CellCounts],
    options: LoadOptions,
) -> tuple[dict[int, Reading], defaultdict[int, list[str]]]:
    """The reading of each column in `counts`, and the notices about it."""
    notations, notices = _notations(engine, source, roles, spellings, counts, options)
    readings = {
        index: _reading(source, source.columns[index], cells, notations.get(index))
        for index, cells in counts.items()
    }
    return readings, notices


def _reading(
    source: Source, column: SourceColumn, cells: CellCounts, notation: Notation | None
) -> Reading:
    if notation:
        return Reading(KINDS[notation], notation)
    is_labels = column.type == "string" and column.name in source.declared.nominal
    return Reading("text" if is_labels else cells.plain_kind)


def _notations(
    engine: Engine,
    source: Source,
    roles: Roles,
    spellings: Spellings,
    counts: Mapping[int, CellCounts],
    options: LoadOptions,
) -> tuple[dict[int, Notation], defaultdict[int, list[str]]]:
    """The notation of each column that is not plain, and the notices about each column."""
    notices = defaultdict[int, list[str]](list)
    notations: dict[int, Notation] = {}
    doubtful, plain_numbers = [], []
    for index, cells in counts.items():
        column = source.columns[index]
        if column.kind != "text" or column.name in source.declared.nominal:
            continue
        if column.name in source.declared.numeric:
            if cells.plain_kind != "number":
                notations[index] = "declared"
        elif cells.plain_kind == "number":
            plain_numbers.append(index)
        elif cells.plain_kind == "text" and 5 * cells.numerals >= 4 * cells.known:
            # Four in five of its cells start as a number or a date does.
            doubtful.append(index)
    if not doubtful and options.decimal != "comma":
        return notations, notices

    # Beside decimal commas, a plain 12.500 may be twelve thousand and five hundred.
    has_dates = any(counts[index].has_dates for index in doubtful)
    fits = find_fits(engine, spellings, [*doubtful, *plain_numbers], has_dates)
    uncut = roles.categorical | ({roles.decision.index} if roles.decision else set())
    chosen, decisions = choose_notations(source, fits, uncut, options)
    for index, notice in decisions.items():
        notices[index].append(notice)
    for fit in fits:
        index, cells = fit.attribute, counts[fit.attribute]
        is_text = index in doubtful and index not in chosen and index not in roles.categorical
        is_mostly_numbers = 20 * cells.numbers >= 19 * cells.known
        if is_text and (fit.spellings > CONTINUOUS_ABOVE or is_mostly_numbers):
            notices[index].append(
                f"Column {source.columns[index].name!r} looks like numbers or dates, but cells "
                f"such as {(fit.unread or fit.unplain or '')[:60]!r} make it text, which is never "
                "cut. Correct them or name them in --missing, or confirm it with --categorical."
            )
    return notations | chosen, notices
