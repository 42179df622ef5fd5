"""The related pairs of rows."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rough_sql.core.classes import Classes
from rough_sql.core.join import Chunk
from rough_sql.core.relations import DEGREES
from rough_sql.display import Block, Displayed, Notices
from rough_sql.io.results import ResultTable
from rough_sql.options import PathLike
from rough_sql.tasks.plan import check_room
from rough_sql.wording import counted

if TYPE_CHECKING:
    import polars as pl


class Pairs(Displayed):
    """The pairs of different rows (x, y) with y in R(x); only x < y if R is symmetric."""

    def __init__(self, classes: Classes, count: int) -> None:
        self._classes = classes
        self._table = classes.profiles.table
        self.count = count

    @property
    def frame(self) -> "pl.LazyFrame":
        """x, y, degree, in order. A relation that has no degrees gives 1."""
        return self.result.frame()

    def write(self, out: PathLike) -> None:
        self.result.publish(out, self._table.source.paths)

    def summary(self) -> dict[str, Any]:
        return {
            **self._classes.summary(),
            "pairs": self.count,
            "notices": list(self._table.notices),
        }

    def blocks(self) -> list[Block]:
        threshold = self._classes.threshold
        cut = f" at threshold {threshold}" if threshold else ""
        line = f"{counted(self.count, 'related pair')} under {self._classes.relation.name}{cut}."
        return [line, Notices(self._table.notices)]

    @cached_property
    def result(self) -> ResultTable:
        engine, classes = self._table.engine, self._classes
        check_room(engine, self.count)
        profiles, shards = classes.profiles, classes.profiles.shards

        def listed(chunks: Iterator[Chunk]) -> str:
            pairs = engine.empty({**DEGREES, "x": "bigint", "y": "bigint"})
            for chunk in chunks:
                engine.append(pairs, "engine/copy", rowset=chunk.pairs)
            return pairs

        def with_partner_rows(rows: range | None) -> str:
            members = profiles.members(rows=rows)
            return engine.view(
                "tasks/pairs/partner_rows", pairs=related, members=members, is_shard=bool(rows)
            )

        def in_order(rows: range | None) -> str:
            return engine.view(
                "tasks/pairs/row_pairs",
                pairs=partners,
                members=profiles.members(rows=rows),
                rows=rows,
                symmetric=classes.relation.symmetric,
            )

        with engine.progress.stage("listing"):
            related = classes.map_related(listed, ["y", "x"])
        if shards.is_whole:
            partners = with_partner_rows(None)
            return ResultTable(engine, in_order(None))
        with engine.progress.stage("expanding"):
            [partners] = engine.map(
                shards, lambda shard: [with_partner_rows(shards.rows[shard])], [shards]
            )
        engine.drop(related)
        return ResultTable.in_row_order(engine, self._table.rows, in_order, shards=shards)
