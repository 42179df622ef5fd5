"""Pools: a column's known values in each decision class and overall, to fill a cell from."""

from dataclasses import replace

from rough_sql.table import Column, Table


def stored(table: Table) -> Table:
    """The table with its codes stored, for a method that reads them once for each column."""
    return replace(table, coded_with_kinds=table.engine.store(table.coded_with_kinds))


def observed(table: Table, column: Column) -> str:
    return table.engine.view(
        "tasks/impute/pools/observed",
        coded=table.coded,
        source=table.source.rowset,
        column=column,
    )


def pools(table: Table, column: Column, fills: str | None = None) -> str:
    """A view of owner (a decision, or 0 for all rows), attribute, code, number and weight.

    `number` is the median within the interval, if the column is discretised.
    """
    engine = table.engine
    pooled = engine.view(
        "tasks/impute/pools/pooled",
        observed=observed(table, column),
        fills=fills,
        attribute=column.index,
    )
    return engine.view("tasks/impute/pools/medians", numbers=pooled)
