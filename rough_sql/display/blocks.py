"""The parts from which a result's display is made. A plain string is a paragraph."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Note:
    """A paragraph in small print."""

    text: str


class Lines:
    """Lines that are never wrapped, so that a search of a log finds each one whole."""

    def __init__(self, *lines: str) -> None:
        self.lines = lines


@dataclass(frozen=True)
class Notices:
    """What was assumed or left out. With no notices, nothing is shown."""

    notices: Sequence[str]


@dataclass(frozen=True)
class Entry:
    """A grid's cell that has a remark, or is marked out from the others."""

    text: str
    remark: str = ""
    is_marked: bool = False


@dataclass(frozen=True)
class Grid:
    """A table. Its cells are text, numbers, entries, or None for a blank."""

    header: Sequence[object]
    rows: Sequence[Sequence[object]]
    footer: Sequence[Sequence[object]] = ()
    left_out: int = 0
    """The number of further rows, which are not shown."""
    hint: str = ""
    """At a terminal, how to see those rows."""
    is_list: bool = True
    """Whether its first rows make sense without the rest, so that a notebook may stop early."""

    def shortened(self, most: int) -> Self:
        left_out = self.left_out + len(self.rows[most:])
        return replace(self, rows=self.rows[:most], left_out=left_out)


@dataclass(frozen=True)
class Group:
    """One result among several, such as a step of a job."""

    title: str
    blocks: Sequence["Block"]


Block = str | Heading | Note | Lines | Notices | Grid | Group
