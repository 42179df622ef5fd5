"""Blocks as HTML, for a notebook or the report. The markup is in this folder's templates."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rough_sql.display.blocks import Block, Grid, Group
from rough_sql.display.text import cell_text, clipped

_MOST_LINES = 20
_LONGEST_CELL, _LONGEST_PARAGRAPH = 300, 2000


def as_html(blocks: Sequence[Block]) -> str:
    """What a notebook shows."""
    return render("notebook", blocks=list(map(_shortened, blocks)))


def render(template: str, **parameters: Any) -> str:
    """Fill one of this folder's HTML templates. Every value is escaped."""
    return _environment().get_template(f"{template}.html").render(parameters)


def _shortened(block: Block) -> Block:
    if isinstance(block, Group):
        return replace(block, blocks=list(map(_shortened, block.blocks)))
    return block.shortened(_MOST_LINES) if isinstance(block, Grid) and block.is_list else block


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["most_lines"] = _MOST_LINES
    environment.filters["cell"] = lambda value: clipped(cell_text(value), _LONGEST_CELL)
    environment.filters["kind"] = lambda value: type(value).__name__
    environment.filters["prose"] = lambda text: clipped(text, _LONGEST_PARAGRAPH)
    return environment
