"""Pools: a column's known values in each decision class and overall, to fill a cell from."""

from collections.abc import Sequence
from dataclasses import replace

from rough_sql.core.counts import is_wide
from rough_sql.engine import Engine
from rough_sql.engine.shards import WHOLE, Shards
from rough_sql.engine.spread import Spread
from rough_sql.table import Column, Table


def stored(table: Table) -> Table:
    """The table with its codes stored, for a method that reads them once for each column."""
    return replace(table, coded_with_kinds=table.engine.store(table.coded_with_kinds))


def column_batches(table: Table, columns: Sequence[Column]) -> list[Sequence[Column]]:
    """The columns one at a time, to bound memory. A wide table has too many, so they go at once."""
    if columns and is_wide(table.rows, len(table.attributes)):
        return [columns]
    return [[column] for column in columns]


def cells_of(table: Table, columns: Sequence[Column]) -> str:
    return table.engine.view("core/cells", coded=table.coded, attributes=columns)


def observed(table: Table, columns: Sequence[Column]) -> str:
    return table.engine.view(
        "tasks/impute/pools/observed",
        cells=cells_of(table, columns),
        source=table.source.rowset,
        cut={column.index: column for column in columns if column.cuts is not None},
        by_decision=table.decision is not None,
    )


def pools(table: Table, columns: Sequence[Column], fills: str | None = None) -> str:
    """A view of owner (a decision, or 0 for all rows), attribute, code, number and weight.

    `number` is the median within the interval, if the column is discretised.
    """
    engine = table.engine
    counted = engine.view(
        "tasks/impute/pools/counted",
        observed=observed(table, columns),
        fills=fills,
        attributes=[column.index for column in columns],
    )
    pooled = engine.view("tasks/impute/pools/pooled", counted=counted)
    if any(column.cuts is not None for column in columns):
        return medians(engine, pooled, table.shards)
    return medians(engine, engine.gather(table.shards, "engine/copy", rowset=pooled))


def medians(engine: Engine, numbers: str, shards: Shards = WHOLE) -> str:
    """As `pools`, from a view of all the owners' numbers, to be run on each of `shards`."""
    with engine.scratch() as kept:
        spread = Spread(numbers, key=["owner", "attribute", "code"]).sorted_from(engine, shards)
        kept.append(spread.map(engine, "tasks/impute/pools/medians"))
    return kept[0]
