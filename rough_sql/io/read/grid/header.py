"""The rows below the names that still describe the columns: units, questions and types."""

import re
from collections.abc import Sequence
from itertools import takewhile

from rough_sql.io.read.file import File, Record, excerpt
from rough_sql.io.read.missing import given_tokens, possible_holes
from rough_sql.io.read.source import Declarations

_MOST_HEADER_ROWS = 4
_FIGURE = re.compile(r"[\W_]*+\d(?:[\W\d]|[eET](?=[-+\d])|Z$)*+|[-+]?(?i:inf(inity)?)")
_ORANGE_TYPE = re.compile(r"|[cdst]|continuous|discrete|string|text|time|\S+( \S+)+")
_ORANGE_FLAGS = re.compile(r"(( |^)([cimw]|class|ignore|meta|weight|[^\s=]+=\S*))*")
_ORANGE_WORDS = {"continuous", "discrete", "class", "meta", "ignore"}


def read_header(file: File, records: Sequence[Record]) -> tuple[int, Declarations]:
    """How many records are the header, from the names on, and what they declare."""
    lines, written = zip(*records, strict=True)
    width = len(written[0])
    rows = [[cell.strip() for cell in (cells + [""] * width)[:width]] for cells in written]
    given = file.options.header_rows
    if len(rows) >= 3 and given in (None, 3):
        if rows[2][0].startswith('{"ImportId":'):  # A Qualtrics export
            return 3, Declarations()
        if _is_orange(file, *rows[1:3]):
            return 3, _orange_declarations(*rows[:3])
    if given is None and (described := _describing_rows(file, rows[1:])):
        shown = excerpt(" | ".join(filter(None, rows[described[0]])))
        raise file.fault(
            lines[described[0]],
            f"{shown} has text where the rows below have numbers, as a row of units would. "
            f"Pass --header-rows {described[-1] + 1} if it belongs to the header, "
            f"--skip {lines[described[0]] - 1} if it gives the names, "
            "or --header-rows 1 if it is data.",
        )
    return given or 1, Declarations()


def is_figure(cell: str) -> bool:
    """Whether it is a number, an amount or a time, in any notation that has no words."""
    return bool(_FIGURE.fullmatch(cell))


def _describing_rows(file: File, body: Sequence[Sequence[str]]) -> list[int]:
    """The first rows, from 1, that have text above a column of figures, and are like no other."""
    holes = possible_holes(file.options)
    top = list(takewhile(lambda row: not any(map(is_figure, row)), body[: _MOST_HEADER_ROWS - 1]))
    columns = [
        [cell for cell in column if cell.lower() not in holes]
        for column in zip(*body[len(top) :], strict=True)
    ]
    numeric = [i for i, cells in enumerate(columns) if cells[1:] and all(map(is_figure, cells))]

    def describes(row: Sequence[str]) -> bool:
        if not numeric or any(cell in cells for cell, cells in zip(row, columns, strict=True)):
            return False
        # With no value beside it, a dash says that a column has no unit.
        is_dashes = {*row} <= {"", "-"} and "-" not in given_tokens(file.options)
        return any(row[i] if is_dashes else row[i].lower() not in holes for i in numeric)

    return [number for number, row in enumerate(top, start=1) if describes(row)]


def _is_orange(file: File, types: Sequence[str], flags: Sequence[str]) -> bool:
    # Data may have single letters too, so those count only under Orange's own extension.
    is_tab = ".tab" in file.name.lower() and bool({"c", "d"} & {*types})
    return (
        all(map(_ORANGE_TYPE.fullmatch, types))
        and all(map(_ORANGE_FLAGS.fullmatch, flags))
        and (is_tab or bool(_ORANGE_WORDS & {*types, *flags}))
    )


def _orange_declarations(
    names: Sequence[str], types: Sequence[str], flags: Sequence[str]
) -> Declarations:
    def flagged(*words: str) -> list[str]:
        return [name for name, cell in zip(names, flags, strict=True) if {*words} & {*cell.split()}]

    typed = dict(zip(names, types, strict=True))
    # A type with spaces lists the column's values. A backslash keeps a space inside a value.
    domains = {
        name: [value.replace("\\ ", " ") for value in re.split(r"(?<!\\) ", type)]
        for name, type in typed.items()
        if " " in type
    }
    decisions = flagged("c", "class")
    decision = decisions.pop() if len(decisions) == 1 else None
    texts = [name for name, type in typed.items() if type in ("s", "string", "text")]
    return Declarations(
        decision=decision or None,
        domains=domains,
        nominal=frozenset([*domains, *(n for n in typed if typed[n] in ("d", "discrete"))]),
        ignored=frozenset(texts + decisions + flagged("i", "ignore", "m", "meta", "w", "weight")),
    )
