"""What a saved model keeps of each column's distribution: a few bins, and the cells in each."""

import math
from typing import Annotated

from msgspec import Meta, Struct

from rough_sql.io.read import Kind
from rough_sql.table.model import Notation

MISSING, UNSEEN, FIRST_KNOWN = 0, 1, 2
"""The first bins of every column. Among numbers and times, a cell of text is unseen."""
RARE_GROUPS = 5
"""The rarer labels are dealt into this many bins. In one, a rush to any of them would not show."""

_Whole = Annotated[int, Meta(ge=0, lt=2**53)]


class ColumnBaseline(Struct, frozen=True, omit_defaults=True):
    """With neither `bounds` nor `common`, all its known cells share one bin."""

    name: str
    kind: Kind
    notation: Notation = "plain"
    bounds: tuple[float, ...] = ()
    """For numbers and times: the lowest, and then the inclusive upper end of each interval."""
    common: tuple[Annotated[int, Meta(ge=1, lt=2**31)], ...] | None = None
    """For labels that the model lists: the codes of those that have a bin each."""
    once: _Whole = 0
    """The labels that occurred once. Their share is the chance of a new one (Good and Turing)."""
    counts: tuple[_Whole, ...] = ()

    def __post_init__(self) -> None:
        if len(self.bounds) == 1 or not all(map(math.isfinite, self.bounds)):
            raise ValueError(f"the bounds of {self.name!r} are not a range")
        if self.bounds and (self.common is not None or self.kind == "text"):
            raise ValueError(f"{self.name!r} has both bounds and labels")

    @property
    def bins(self) -> int:
        if self.common is not None:
            return FIRST_KNOWN + RARE_GROUPS + len(self.common)
        return FIRST_KNOWN + len(self.bounds) + 1

    @property
    def is_dates(self) -> bool:
        return self.kind == "time" and self.notation != "clock"


class Baseline(Struct, frozen=True):
    rows: Annotated[int, Meta(ge=1, lt=2**53)]
    columns: tuple[ColumnBaseline, ...]

    def __post_init__(self) -> None:
        for column in self.columns:
            is_whole = len(column.counts) == column.bins and sum(column.counts) == self.rows
            if not is_whole or column.once > self.rows:
                raise ValueError(f"the counts of {column.name!r} do not add up")
