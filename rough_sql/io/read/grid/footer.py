"""The rows at the end of a table that are not data: totals and notes."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Protocol, TypeVar

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read.file import File, excerpt
from rough_sql.io.read.grid.header import is_figure
from rough_sql.io.read.missing import possible_holes

_TOTAL = re.compile(r"(?i)(grand |sub)?(total[es]?|sum(me)?|gesamt|totaal|合计|合計|итого)\s*:?")
_SUMMARY = re.compile(r"(?i)(totals? .*|average|mean|median|all|overall):?")
_NOTE = re.compile(r"(?i)(sources?|notes?) ?:.*|(exported|generated|printed) .*|[#*©] ?\w+ .*")


class _HasCells(Protocol):
    @property
    def cells(self) -> list[str]: ...


R = TypeVar("R", bound=_HasCells)


def above_footer(file: File, rows: Iterator[R]) -> Iterator[R]:
    """All but the rows of --footer-rows. Empty ones do not count towards it."""
    count = file.options.footer_rows
    if not count:
        yield from rows
        return
    held: deque[list[R]] = deque([[]])
    for row in rows:
        held[-1].append(row)
        if "".join(row.cells).strip():
            if len(held) > count:
                yield from held.popleft()
            held.append([])


def total_row(engine: Engine, file: File, scan: str, last: int) -> str | None:
    """The label of the last row if it certainly holds totals. One that only may is refused."""
    if file.options.footer_rows is not None or last < 1:
        return None
    [row] = engine.execute(f"from {scan} where file_row_number = {last}")
    holes = possible_holes(file.options)
    written = ((position, (cell or "").strip()) for position, cell in enumerate(row))
    cells = {position: cell for position, cell in written if cell.lower() not in holes}
    figures = {position: cell for position, cell in cells.items() if is_figure(cell)}
    words = {p: cell for p, cell in cells.items() if p not in figures and re.search(r"\w", cell)}
    position, label = next(iter(words.items()), (0, ""))
    is_note = len(row) > 1 and len(cells) == 1 and _NOTE.fullmatch(label)
    is_named = _TOTAL.fullmatch(label) or (figures and _SUMMARY.fullmatch(label)) or is_note
    if not (is_named or (figures and not label and not (row[0] or "").strip())):
        return None
    if not is_named:
        # Many a row of data lacks its first cell, so this must cost little on a large table.
        figures = dict(islice(figures.items(), 2))

    [(repeats, has_sums, addends)] = engine.fetch(
        "io/read/totals", scan=scan, last=last, position=position, label=label, figures=figures
    )
    if repeats:
        return None
    # After a number or beside other words, "total" or "all" is more often an ordinary value.
    is_heading = is_named and position == min(cells) and len({*words.values()}) == 1
    # A few small numbers add up by chance, so a row with no label needs more of them.
    adds_up = has_sums and addends >= (2 if is_named else 3)
    if is_heading and adds_up:
        return label
    if is_heading or adds_up:
        raise InputError(
            f"The last row of {file.name}, {excerpt(' | '.join(cells.values()))}, looks like a "
            "total or a note. Pass --footer-rows N to leave out the last N rows, "
            "or --footer-rows 0 if it is data."
        )
    return None
