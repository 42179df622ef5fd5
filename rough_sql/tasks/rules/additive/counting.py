"""Counting in SQL the rows of a coded table that match conjunctions, and drawing rows from it."""

from collections.abc import Sequence

import numpy as np

from rough_sql.table import Table
from rough_sql.tasks.numeric import Flags, Floats
from rough_sql.tasks.rules.additive.conditions import Conjunction
from rough_sql.tasks.rules.model import WORD_BITS


def count_rows(table: Table, conjunctions: Sequence[Conjunction]) -> Floats:
    """Decision by conjunction, on all the rows."""
    counts = np.zeros((table.require_decision().size, len(conjunctions)))
    for decision, *rows in table.engine.fetch(
        "tasks/rules/additive/counts",
        coded=table.coded_with_kinds,
        columns={column.index: column for column in table.attributes},
        conjunctions=conjunctions,
    ):
        counts[decision - 1] = rows
    return counts


class Subsample:
    """A seeded choice of about `most` rows with a decision, or all of them.

    Only the large concepts are thinned, so that a rare one keeps its rows.
    """

    def __init__(self, table: Table, most: int) -> None:
        self._table, sizes = table, count_rows(table, [()])[:, 0]
        # From the smallest up, each concept may take an even part of what the smaller ones left.
        ascending = np.sort(sizes)
        left = most - (np.cumsum(ascending) - ascending)
        cap = (left / np.arange(len(sizes), 0, -1)).max()
        self._shares = np.minimum(cap / np.maximum(sizes, 1), 1)
        self.rowset = table.engine.view(
            "tasks/rules/additive/drawn", coded=table.coded_with_kinds, shares=self._shares.tolist()
        )

    def grouped(self, conjunctions: Sequence[Conjunction]) -> tuple[Flags, Floats]:
        """The rows, grouped by the conjunctions that they match.

        Gives conjunction by group, and decision by group. The counts are scaled up to the table.
        """
        starts = range(0, len(conjunctions), WORD_BITS)
        rows = self._table.engine.fetch(
            "tasks/rules/additive/groups",
            drawn=self.rowset,
            columns={column.index: column for column in self._table.attributes},
            words=[conjunctions[start : start + WORD_BITS] for start in starts],
        )
        found = np.array(rows, np.int64)
        group, decision, weight, words = found[:, 0], found[:, 1], found[:, 2], found[:, 3:].T
        counts = np.zeros((len(self._shares), group[-1]))
        counts[decision - 1, group - 1] = weight
        words = words.take(np.unique(group, return_index=True)[1], axis=1)
        places = (divmod(place, WORD_BITS) for place in range(len(conjunctions)))
        matched = np.array([words[word] >> bit & 1 > 0 for word, bit in places])
        return matched, counts / self._shares[:, None]
