"""A table's distinct values. Those that grow with the rows stay on a cluster's workers."""

from collections.abc import Sequence
from typing import Any

from rough_sql.engine import Engine
from rough_sql.engine.shards import Shards
from rough_sql.engine.spread import Spread

VALUE_KEY = {"attribute": "int", "number": "double", "word": "string", "label": "string"}


def spread_measurements(engine: Engine, shards: Shards, counted: Sequence[str]) -> Spread:
    """`counted` are views of distinct values, to be run on each shard."""
    return Spread(engine.view("engine/union", rowsets=counted)).sorted_from(
        engine,
        shards,
        lambda lines: engine.view("engine/summed", rowset=lines, key=VALUE_KEY, sums=["weight"]),
    )


def spread_readings(engine: Engine, shards: Shards, readings: str) -> Spread:
    """The spellings of a value end in one shard, and so do the words that look alike."""
    return Spread(engine.view("table/known_readings", readings=readings)).sorted_from(
        engine,
        shards,
        lambda lines: engine.view("table/distinct_values", readings=lines),
        has_digests=True,
    )


def from_values(
    engine: Engine, distinct_values: str, spread: Sequence[Spread], template: str, **parameters: Any
) -> str:
    """A template's few rows from a table's distinct values, wherever those are."""
    pieces = [own.map(engine, template, **parameters) for own in (Spread(distinct_values), *spread)]
    return engine.view("engine/union", rowsets=pieces) if spread else pieces[0]


def values_among(
    engine: Engine, distinct_values: str, spread: Sequence[Spread], numbers: str, shards: Shards
) -> str:
    """A view of the values that have one of `numbers`. Both are cut into `shards`."""

    def asked(shard: int) -> str:
        return engine.view("table/asked_numbers", numbers=numbers, asker=shard)

    found = [engine.view("table/values_among", distinct_values=distinct_values, numbers=numbers)]
    for own in spread:
        found.append(
            own.map(engine, "table/answers", shards, asked=own.send(engine, shards, asked))
        )
    return engine.view("engine/union", rowsets=found)
