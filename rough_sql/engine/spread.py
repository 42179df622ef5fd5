"""Tables that are sorted across their shards, so that no one machine sorts all their numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from rough_sql.engine.base import Engine
from rough_sql.engine.shards import WHOLE, Shards

_SAMPLED_PER_SHARD = 200
"""Lines, of an attribute that has one for each row. So many make ranges even to about a tenth."""


@dataclass(frozen=True)
class Spread:
    """Lines with an attribute and a number. Each shard has one range of each attribute's numbers.

    A template gets it as `spread`, and its shard as `part`. macros/spread.sql gives running sums.
    """

    rowset: str
    key: Sequence[str] = ("attribute",)
    """The columns within which running sums are taken."""
    sums: Sequence[str] = ("weight",)
    shards: Shards = WHOLE
    starts: str | None = None
    """attribute, number, part: where each range starts."""
    totals: str | None = None
    """The sums of each key in each part."""

    def sorted_from(
        self,
        engine: Engine,
        shards: Shards,
        merge: Callable[[str], str] = lambda lines: lines,
        *,
        has_digests: bool = False,
    ) -> Self:
        """Move the lines to their ranges, where `rowset` is a view to be run on each of `shards`.

        `merge` is applied to what a range receives. With `has_digests`, the lines that have no
        number are placed by their column `digest`.
        """
        if shards.is_whole:
            return replace(self, rowset=merge(self.rowset))
        ranges = Shards(shards.count, name="ranges")
        every = max(engine.shard_rows // _SAMPLED_PER_SHARD, 1)

        def sampled(_: int) -> list[str]:
            lines = engine.store(self.rowset)
            return [lines, engine.view("engine/spread/sample", lines=lines, every=every)]

        with engine.scratch() as kept:
            lines, sample = engine.map(shards, sampled, [shards, WHOLE])
            starts = engine.create("engine/spread/starts", sample=sample, count=ranges.count)
            spread = replace(self, rowset="", shards=ranges, starts=starts)
            received = spread.send(engine, shards, lambda _: lines, has_digests=has_digests)

            def merged(part: int) -> list[str]:
                own = replace(spread, rowset=engine.store(merge(received)))
                return [own.rowset, own.view(engine, "engine/spread/totals", part=part)]

            rowset, totals = engine.map(ranges, merged, [ranges, WHOLE])
            kept += [rowset, totals, starts]
        return replace(spread, rowset=rowset, totals=totals)

    def send(
        self, engine: Engine, shards: Shards, lines: Callable[[int], str], has_digests: bool = False
    ) -> str:
        """Each of some other shards' lines, as a table that is cut as this one is."""
        given = {"starts": self.starts, "hashed": self.shards.count * has_digests}

        def routed(shard: int) -> list[str]:
            return [engine.view("engine/spread/routed", lines=lines(shard), **given)]

        return engine.map(shards, routed, [self.shards])[0]

    def view(self, engine: Engine, template: str, part: int = 0, **parameters: Any) -> str:
        return engine.view(template, spread=self, part=part, **parameters)

    def map(self, engine: Engine, template: str, into: Shards = WHOLE, **parameters: Any) -> str:
        """A template's rows from each shard, as one rowset that is cut as `into` says."""
        if self.shards.is_whole:
            return self.view(engine, template, **parameters)
        return engine.map(
            self.shards, lambda part: [self.view(engine, template, part, **parameters)], [into]
        )[0]
