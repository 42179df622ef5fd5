"""Tables that are cut into shards, so that work on them is done one shard at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Shards:
    """One way to cut tables. The tables that are cut alike are read together, shard by shard."""

    count: int
    rows: tuple[range, ...] = ()
    """Each shard's row numbers, if the cut is by row."""
    name: str = ""
    """Tells any other cut from those with as many shards."""

    @classmethod
    def by_row(cls, rows: int, most: int) -> "Shards":
        """Even ranges of the row numbers, from 1.

        >>> Shards.by_row(5, most=2).rows
        (range(1, 2), range(2, 4), range(4, 6))
        """
        count = -(-rows // most)
        if count <= 1:
            return WHOLE
        starts = [1 + rows * shard // count for shard in range(count + 1)]
        return cls(count, tuple(map(range, starts, starts[1:])))

    @property
    def is_whole(self) -> bool:
        return self == WHOLE


WHOLE = Shards(1)
"""An ordinary table."""

ShardWork = Callable[[int], Sequence[str]]
"""Takes a shard's number, and gives a rowset for each output."""
