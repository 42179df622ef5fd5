"""A source as the reading layer hands it on."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from rough_sql.errors import InputError
from rough_sql.options import Names
from rough_sql.wording import listed

Kind = Literal["text", "number", "time"]


@dataclass(frozen=True)
class SourceColumn:
    index: int
    """Its position, from 0. Templates call it s{index} as read, and c{index} once coded."""
    name: str
    type: str
    """Its SQL type as read; `string` for every column of a text file."""
    kind: Kind
    """What the type says that it holds. Encoding may find numbers or times in a text column."""


@dataclass(frozen=True)
class Source:
    name: str
    relation: str
    """row_id (from 1, in input order) and s0, s1, ..., exactly as stored."""
    rows: int
    columns: Sequence[SourceColumn]
    paths: Sequence[Path] = ()
    """The files that were read, which no output may replace."""
    decision: str | None = None
    """The decision column, if the format declares one."""
    domains: Mapping[str, Sequence[str]] = field(default_factory=dict)
    notices: Sequence[str] = ()

    def column(self, name: str, option: str) -> SourceColumn:
        """Find a column by name, in any case if that is unambiguous."""
        found = self._matching(name)
        if len(found) == 1:
            return found[0]
        if found:
            names = [column.name for column in found]
            raise InputError(f"{option} {name!r} could be {listed(names)}. Give its exact case.")
        names = [column.name for column in self.columns]
        folded = {known.casefold(): known for known in names}
        near = difflib.get_close_matches(str(name).casefold(), folded, n=1)
        hint = f"Did you mean {folded[near[0]]!r}?" if near else f"It has {listed(names, 12)}."
        raise InputError(f"{option}: {self.name} has no column {name!r}. {hint}")

    def named(self, names: Names, option: str) -> list[SourceColumn]:
        """Find several columns. Commas separate names, unless a name has them."""
        given: Iterable[str] = [names] if isinstance(names, str) else names
        parts = (
            part
            for name in given
            for part in ([name] if self._matching(name) else filter(None, name.split(",")))
        )
        return list(dict.fromkeys(self.column(part, option) for part in parts))

    def _matching(self, name: str) -> list[SourceColumn]:
        exact = [column for column in self.columns if column.name == name]
        wanted = str(name).strip().casefold()
        return exact or [c for c in self.columns if c.name.strip().casefold() == wanted]
