"""Blocks as plain text, which is the same at any terminal and in any file."""

import re
import sys
import textwrap
from collections.abc import Sequence

from rough_sql.display.blocks import Block, Entry, Grid, Group, Heading, Lines, Note, Notices

_LINE_WIDTH = 100
_LONGEST_ENTRY = 40


def as_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_block_text, blocks)))


def cell_text(value: object) -> str:
    """A value as a table shows it.

    >>> [cell_text(value) for value in (1200, 0.5, 0.9999, 0.00002, None)]
    ['1,200', '0.500', '0.999', '2.00e-05', '']
    """
    if isinstance(value, Entry):
        mark = "! " if value.is_marked else ""
        return f"{mark}{clipped(value.text, _LONGEST_ENTRY)} {printable(value.remark)}".strip()
    if isinstance(value, float):
        # Never round up to 1.000: a confidence of 1.000 must mean that there is no exception.
        value = 0.999 if 0.999 < value < 1 else value
        return f"{value:.3f}" if value == 0 or abs(value) >= 0.001 else f"{value:.2e}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else printable(str(value))


def clipped(text: str, most: int) -> str:
    return printable(text if len(text) <= most else text[: most - 1] + "…")


def printable(text: str) -> str:
    """Control characters and line breaks in a user's names or values become spaces."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def _block_text(block: Block) -> str:
    match block:
        case str(text) | Heading(text) | Note(text):
            return textwrap.fill(
                printable(text), _LINE_WIDTH, break_long_words=False, break_on_hyphens=False
            )
        case Lines():
            return "\n".join(map(printable, block.lines))
        case Notices(notices):
            return "\n".join(f"Notice: {printable(notice)}" for notice in notices)
        case Group(title, blocks):
            return f"== {printable(title)} ==\n{as_text(blocks)}"
        case Grid():
            hint = f"; {block.hint}" if block.hint else ""
            more = [f"... and {block.left_out:,} more{hint}"] if block.left_out else []
            return "\n".join([*_grid_lines(block), *more])


def _grid_lines(grid: Grid) -> list[str]:
    """Aligned columns: text to the left, numbers to the right."""
    # Imported here, so that a run that prints no table does not wait for rich to load.
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table, columns = Table(box=None, pad_edge=False, show_header=False), []
    for name, *values in zip(grid.header, *grid.rows, *grid.footer, strict=True):
        texts = [cell_text(value) for value in (name, *values)]
        is_text = any(isinstance(value, str | Entry) for value in values)
        table.add_column(
            justify="left" if is_text else "right",
            width=max(1, *map(cell_len, texts)),
            no_wrap=True,
        )
        # One tall cell for each column is drawn three times as fast as a cell for each value.
        # In a Text, rich reads no markup and no emoji codes.
        columns.append(Text("\n".join(texts)))
    table.add_row(*columns)
    # Wide enough for any table, so that rich neither asks the terminal nor cuts a cell.
    console = Console(width=sys.maxsize, height=1, force_jupyter=False, legacy_windows=False)
    lines = console.render_lines(table, pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in lines]
