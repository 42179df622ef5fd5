"""Columns that go missing together. That often means "does not apply", and not "unknown"."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rough_sql.engine.templates import identifier
from rough_sql.table import Column, Table

_LEAST_CORRELATION = 0.8
"""Between two columns' being missing."""
_LUCK = 0.01
"""The most that the chance of any group may be, if the holes fall at random."""
_FEWEST_ROWS = 5
_SAMPLE_CELLS, _FEWEST_SAMPLED = 200_000, 1_000


@dataclass(frozen=True)
class MissingTogether:
    columns: list[str]
    rows: int
    """Those that lack them all."""
    selected: int
    """How many of those `where` did not leave out."""
    where: str
    """A SQL condition that picks all the other rows."""


def missing_together(table: Table, among: str | None = None) -> list[MissingTogether]:
    """The groups are found on a sample, and their rows are counted in the whole table.

    `among` has the selected rows, from `rows_that_meet`.
    """
    columns = [c for c in table.attributes if _FEWEST_ROWS <= c.missing < table.rows]
    groups = _groups(table, sorted(columns, key=lambda c: c.name)) if len(columns) > 1 else []
    if not groups:
        return []
    counts = table.engine.fetch_sums(
        table.shards, "tasks/impute/together", coded=table.coded, groups=groups, among=among
    )
    found = []
    for group, rows, selected in zip(groups, counts[::2], counts[1::2], strict=True):
        names = [column.name for column in sorted(group, key=lambda c: c.index)]
        known = (f"{identifier(name)} is not null" for name in names)
        if rows >= _FEWEST_ROWS:
            found.append(MissingTogether(names, rows, selected, " or ".join(known)))
    return sorted(found, key=lambda group: -group.rows)


def _groups(table: Table, columns: list[Column]) -> list[list[Column]]:
    wanted = max(_SAMPLE_CELLS // len(columns), _FEWEST_SAMPLED)
    rows = table.engine.fetch_each(
        table.shards,
        "tasks/impute/holes",
        coded=table.coded,
        columns=columns,
        step=-(-table.rows // wanted),
    )
    holes = np.array(rows, dtype=float).reshape(-1, len(columns))
    # These sums are whole numbers, so the order of the rows cannot change them.
    counts, shared = holes.sum(axis=0), holes.T @ holes
    covariances = len(holes) * shared - np.outer(counts, counts)
    spreads = np.sqrt(np.diag(covariances))
    is_close = covariances > _LEAST_CORRELATION * np.outer(spreads, spreads)
    # Among thousands of columns with few holes each, some two have the same ones by luck.
    one, other = np.nonzero(is_close)
    luck = _log_chance(len(holes), counts[one], counts[other], shared[one, other])
    is_close[one, other] = (one == other) | (luck < math.log(_LUCK / math.comb(len(columns), 2)))
    groups, is_free = [], np.ones(len(columns), bool)
    for centre in np.argsort(-is_close.sum(axis=1), kind="stable"):
        members = np.flatnonzero(is_close[centre] & is_free)
        if is_free[centre] and len(members) > 1:
            groups.append([columns[member] for member in members])
            is_free[members] = False
    return groups


def _log_chance(
    rows: int, one: NDArray[np.float64], other: NDArray[np.float64], shared: NDArray[np.float64]
) -> NDArray[np.float64]:
    """A bound on ln of the chance that two columns with so many random holes share so many."""
    log_factorials = np.log(np.arange(rows + 1).clip(min=1)).cumsum()

    def log_choices(among: NDArray[np.float64] | int) -> NDArray[np.float64]:
        n, k = np.asarray(among, int), shared.astype(int)
        return np.asarray(log_factorials[n] - log_factorials[k] - log_factorials[n - k])

    return log_choices(one) + log_choices(other) - log_choices(rows)
