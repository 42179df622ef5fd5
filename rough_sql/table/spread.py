"""Measurements whose distinct values stay on a cluster's workers, since they grow with the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rough_sql.engine import Engine
from rough_sql.engine.shards import WHOLE, Shards
from rough_sql.io.read import Source

_SAMPLED_PER_SHARD = 200
"""Values of a column. So many make the ranges even to about a tenth."""


@dataclass(frozen=True)
class SpreadValues:
    """As `Table.distinct_values`. Each shard has one range of each column's numbers, in order."""

    rowset: str
    shards: Shards
    totals: str
    """attribute, part, weight: the cells in each shard."""

    @classmethod
    def of(cls, engine: Engine, source: Source, counted: Sequence[str]) -> "SpreadValues":
        """`counted` are views of distinct values, to be run on each of the source's shards."""
        rows, shards = source.shards, Shards(source.shards.count, name="ranges")
        with engine.scratch() as kept:
            pieces = engine.create_each(rows, "engine/union", rowsets=counted)
            every = -(-engine.count(pieces) // (len(counted) * shards.count * _SAMPLED_PER_SHARD))
            sample = engine.gather(rows, "table/spread/sample", pieces=pieces, every=max(every, 1))
            starts = engine.create("table/spread/starts", sample=sample, count=shards.count)
            routed = engine.view("table/spread/routed", pieces=pieces, starts=starts)
            [received] = engine.map(rows, lambda _: [routed], [shards])

            def merged(shard: int) -> list[str]:
                key = ["attribute", "number", "word", "label"]
                values = engine.create("engine/summed", rowset=received, key=key, sums=["weight"])
                return [values, engine.view("table/spread/totals", values=values, part=shard)]

            kept += engine.map(shards, merged, [shards, WHOLE])
        return cls(kept[0], shards, kept[1])


def from_values(
    engine: Engine,
    distinct_values: str,
    spread: SpreadValues | None,
    template: str,
    **parameters: Any,
) -> str:
    """A template's few rows from a table's distinct values, wherever those are.

    For a shard it gets `totals` and its own `part`.
    """
    own = engine.view(template, distinct_values=distinct_values, totals=None, **parameters)
    if spread is None:
        return own
    given = {"distinct_values": spread.rowset, "totals": spread.totals, **parameters}
    [gathered] = engine.map(
        spread.shards, lambda shard: [engine.view(template, part=shard, **given)], [WHOLE]
    )
    return engine.view("engine/union", rowsets=[own, gathered])
