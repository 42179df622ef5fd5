"""Showing results to people: as text, in a notebook, or inside the report."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rough_sql.wording import cell_text, notice_lines, printable, text_table

_MOST_LINES, _MOST_ITEMS, _MOST_CHARACTERS = 20, 20, 300
_LINE_WIDTH = 100


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Note:
    """Small print."""

    text: str


@dataclass(frozen=True)
class Entry:
    """A table cell that has a remark or a mark."""

    text: str
    remark: str = ""
    is_marked: bool = False

    def __str__(self) -> str:
        return f"{'! ' if self.is_marked else ''}{clipped(self.text, 40)} {self.remark}".strip()


@dataclass(frozen=True)
class Grid:
    header: Sequence[object]
    rows: Sequence[Sequence[object]]
    footer: Sequence[Sequence[object]] = ()
    left_out: int = 0

    def shortened(self, most: int = _MOST_LINES) -> Self:
        return replace(self, rows=self.rows[:most], left_out=max(len(self.rows) - most, 0))


Block = str | Heading | Note | Grid


class Displayed(ABC):
    """A result. It has a summary for programs, and prints and displays for people."""

    @abstractmethod
    def summary(self) -> Mapping[str, Any]:
        """What `--json` prints."""

    def blocks(self) -> list[Block]:
        """What a notebook shows: by default, the summary."""
        return [Heading(type(self).__name__), *summary_blocks(self.summary())]

    @abstractmethod
    def __str__(self) -> str:
        """What the command prints."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return render("notebook", blocks=self.blocks())


def render(template: str, **parameters: Any) -> str:
    """Fill one of this folder's HTML templates. Every value is escaped."""
    return _environment().get_template(f"{template}.html").render(parameters)


def as_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block_text, blocks))


def notice_blocks(notices: Sequence[str]) -> list[Block]:
    return [Note(line) for line in notice_lines(notices)]


def clipped(text: str, most: int = _MOST_CHARACTERS) -> str:
    return printable(text if len(text) <= most else text[: most - 1] + "…")


def _block_text(block: Block) -> str:
    if not isinstance(block, Grid):
        text = printable(block if isinstance(block, str) else block.text)
        return textwrap.fill(text, _LINE_WIDTH, break_long_words=False, break_on_hyphens=False)
    header, *lines = (
        [str(cell) if isinstance(cell, Entry) else cell for cell in line]
        for line in (block.header, *block.rows, *block.footer)
    )
    table = text_table([printable(str(name)) for name in header], lines)
    return table + (f"\n... and {block.left_out:,} more" if block.left_out else "")


def summary_blocks(summary: Mapping[str, Any]) -> Iterator[Block]:
    """Single facts go in one table, and each list of records in its own."""
    facts, tables = [], []
    for key, value in summary.items():
        if key == "notices" or value is None or value in ([], (), {}):
            continue
        if _is_records(value):
            tables.append((key, value))
        else:
            facts.append([key.replace("_", " "), _flat(value)])
    yield Grid([], facts)
    for key, records in tables:
        names = [name for name, value in records[0].items() if not _is_records(value)]
        rows = [[_flat(record.get(name)) for name in names] for record in records[:_MOST_LINES]]
        yield Heading(key.replace("_", " ").capitalize())
        header = [name.replace("_", " ") for name in names]
        yield Grid(header, rows, left_out=len(records) - len(rows))
    yield from notice_blocks(summary.get("notices", ())[:_MOST_LINES])


def _is_records(value: object) -> bool:
    return isinstance(value, list | tuple) and bool(value) and isinstance(value[0], Mapping)


def _flat(value: object) -> object:
    if isinstance(value, Mapping):
        items = [f"{key}: {cell_text(_flat(inner))}" for key, inner in value.items()]
    elif isinstance(value, list | tuple):
        items = [cell_text(_flat(inner)) for inner in value]
    else:
        return value
    more = len(items) - _MOST_ITEMS
    separator = "; " if any(", " in item for item in items) else ", "
    return separator.join(items[:_MOST_ITEMS]) + (f" and {more:,} more" if more > 0 else "")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["cell"] = lambda value: clipped(cell_text(value))
    environment.filters["kind"] = lambda value: type(value).__name__
    environment.filters["prose"] = lambda text: clipped(text, 2000)
    return environment
