"""A source as the reading layer hands it on."""

import difflib
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from rough_sql.engine.files import Stamps
from rough_sql.engine.scans import FileScan
from rough_sql.engine.shards import WHOLE, Shards
from rough_sql.errors import InputError
from rough_sql.io.places import Input
from rough_sql.options import Names
from rough_sql.wording import listed

if TYPE_CHECKING:
    from rough_sql.io.types.table import InputTypes

Kind = Literal["text", "number", "time"]
HEAD = range(1, 2_001)
"""The rows that are probed, to choose how the others are read."""
_NESTED = ("STRUCT", "MAP", "UNION", "TUPLE", "ARRAY")


@dataclass(frozen=True)
class SourceColumn:
    index: int
    """Its position, from 0. Templates call it s{index} as read, and c{index} once coded."""
    name: str
    type: str
    """Its SQL type as read; `string` for every column of a text file."""
    kind: Kind
    """What the type says that it holds. Encoding may find numbers or times in a text column."""

    @property
    def is_float(self) -> bool:
        """Whether it can hold both 0 and -0, which are equal but are spelt differently."""
        return self.type.lower() in ("float", "double")

    @property
    def is_nested(self) -> bool:
        return self.type.endswith("]") or self.type.startswith(_NESTED)


@dataclass(frozen=True)
class Declarations:
    """What a format says about its columns, which it calls by name."""

    decision: str | None = None
    domains: Mapping[str, Sequence[str]] = field(default_factory=dict)
    nominal: frozenset[str] = frozenset()
    """Columns of labels, which are never cut."""
    numeric: frozenset[str] = frozenset()
    """Text columns in which every known cell is a number, even one spelt 007."""
    ignored: frozenset[str] = frozenset()
    index: frozenset[str] = frozenset()
    """The columns in which pandas saved a frame's index."""
    unnamed: frozenset[str] = frozenset()
    """The columns that a header left without a name, under the names that they were given."""
    concept_value: str | None = None
    is_text: bool = False
    """Whether its cells are stored as text whatever they hold, as those of CSV are."""
    is_delimited: bool = False
    """Whether it is delimited text, which has no null: each program marks holes in its own way."""
    blanked: frozenset[str] = frozenset()
    """The tokens for a missing cell that the reader has stored as nulls."""
    types: Callable[[], "InputTypes"] | None = None
    """Gives the types of a frame, or of an Arrow or Parquet file. Calling it imports Arrow."""


@dataclass(frozen=True)
class Source:
    name: str
    rowset: str
    """row_id (from 1, in input order) and s0, s1, ..., exactly as stored.

    Unless it has shards, it is a plain scan, which gives the rows in that order.
    """
    rows: int
    columns: Sequence[SourceColumn]
    paths: Sequence[Input] = ()
    """The files and tables that were read, which no output may replace."""
    declared: Declarations = field(default_factory=Declarations)
    notices: Sequence[str] = ()
    stamps: Stamps = field(default_factory=dict)
    """The files that the user named, as they were when reading began."""

    shards: Shards = WHOLE
    """How a cluster holds it. The tables that have a line for each row are then cut alike."""
    stored_head: str | None = None
    scan: FileScan | None = None
    """For a cluster, if the rows as they were read are one file."""

    @property
    def head(self) -> str:
        """A rowset that starts with the rows in HEAD, and needs no worker."""
        return self.stored_head or self.rowset

    def __getstate__(self) -> dict[str, Any]:
        """What goes to a worker. `types` may hold a user's whole frame, and a URL a password."""
        declared = replace(self.declared, types=None)
        return vars(
            replace(self, name=str(self.name), paths=(), declared=declared, stored_head=None)
        )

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
        problem = f"{option}: {self.name} has no column {name!r}. {hint}"
        raise InputError(" ".join([problem, *self.notices]))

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
        return exact or [c for c in self.columns if _folded(c.name) == _folded(str(name))]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
