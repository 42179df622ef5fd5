"""Showing results to people. A result gives blocks, and this package makes text or HTML of them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from rough_sql.display.blocks import Block, Entry, Grid, Group, Heading, Lines, Note, Notices
from rough_sql.display.html import as_html
from rough_sql.display.text import as_text

__all__ = [
    "Block",
    "Displayed",
    "Entry",
    "Grid",
    "Group",
    "Heading",
    "Lines",
    "Note",
    "Notices",
    "as_text",
]


class Displayed(ABC):
    """A result. It has a summary for programs, and blocks for people."""

    @abstractmethod
    def summary(self) -> Mapping[str, Any]:
        """What `--json` prints."""

    @abstractmethod
    def blocks(self) -> list[Block]:
        """What the command prints, and what a notebook shows."""

    def __str__(self) -> str:
        return as_text(self.blocks())

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return as_html(self.blocks())
