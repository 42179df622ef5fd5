"""Conditions on coded columns in memory, and sums over the rows that meet each of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rough_sql.tasks.numeric import Flags, Integers
from rough_sql.tasks.rules.model import IS_KNOWN, IS_MISSING, Condition

Conjunction = tuple[Condition, ...]

MISSING = 0
COARSE_CUTS = 10
"""The search tries this many cuts by rows, and half as many by values. The winner is then tuned."""
MOST_LABELS = 48
"""Only a column's commonest labels can be conditions."""
FEWEST_ROWS = 2
_SUMS_PER_BLOCK = 2**17
"""So many stay in the processor's cache while they are worked on."""
_COPYING_COST = 11
"""To copy a row's conditions costs as much as to multiply them by this many terms."""


@dataclass(frozen=True)
class Coded:
    """A table as codes, column by row. A condition's attribute is a place among these columns."""

    codes: Integers
    ordered: Flags
    """For each column, whether its codes may be compared by size."""

    def take(self, rows: Integers | Flags) -> "Coded":
        return Coded(np.ascontiguousarray(self.codes[:, rows]), self.ordered)

    def meeting(self, condition: Condition) -> Flags:
        """The rows that meet a condition. A missing cell meets only "is missing"."""
        place, operator, code = condition
        cells = self.codes[place]
        if operator in ("=", IS_MISSING):
            return np.asarray(cells == code)
        if operator in (">", IS_KNOWN):
            return np.asarray(cells > int(code))
        meets = cells <= int(code) if operator == "<=" else cells != code
        return np.asarray(meets & (cells != MISSING))

    def matches(self, conjunctions: Sequence[Conjunction]) -> Flags:
        """Conjunction by row. The empty conjunction matches every row."""
        matched = np.ones((len(conjunctions), self.codes.shape[1]), bool)
        for rows, conjunction in zip(matched, conjunctions, strict=True):
            for condition in conjunction:
                rows &= self.meeting(condition)
        return matched


def shorter(conjunction: Conjunction) -> Iterator[Conjunction]:
    """The conjunction without each of its conditions in turn."""
    for place in range(len(conjunction)):
        yield conjunction[:place] + conjunction[place + 1 :]


class CandidateConditions:
    """The conditions that the search may use. One matrix product sums over all of them.

    Only half are stored: the opposite of a condition is the column's known rows less its rows.
    """

    def __init__(self, table: Coded) -> None:
        stored: list[Conjunction] = [(), ()]
        every_row, no_row = 0, 1
        differences: dict[Condition, tuple[int, int]] = {}

        def store(condition: Condition) -> int:
            differences[condition] = len(stored), no_row
            stored.append((condition,))
            return len(stored) - 1

        for column, cells in enumerate(table.codes):
            counts, known = np.bincount(cells), every_row
            if 0 < counts[MISSING] < len(cells):
                known = store(Condition(column, IS_KNOWN))
                differences[Condition(column, IS_MISSING)] = every_row, known
            if table.ordered[column]:
                for cut in _coarse_cuts(counts):
                    low = store(Condition(column, "<=", cut))
                    differences[Condition(column, ">", cut)] = known, low
                continue
            commonest = np.argsort(-counts[1:], kind="stable")[:MOST_LABELS] + 1
            labels = [int(label) for label in commonest if counts[label] >= FEWEST_ROWS]
            if np.count_nonzero(counts[1:]) == len(labels) == 2:
                first = store(Condition(column, "=", labels[0]))
                differences[Condition(column, "=", labels[1])] = known, first
            elif np.count_nonzero(counts[1:]) > 1:
                for label in labels:
                    equal = store(Condition(column, "=", label))
                    differences[Condition(column, "!=", label)] = known, equal

        # Of conditions that tie, the first wins, so those that say least come last.
        self.conditions = sorted(differences, key=lambda c: c.operator in ("!=", IS_KNOWN))
        pairs = np.array([differences[condition] for condition in self.conditions], int)
        self._plus, self._minus = pairs.reshape(-1, 2).T
        self._met = np.ascontiguousarray(table.matches(stored).T, np.float32)
        self._met[:, no_row] = 0

    def sums(self, terms: NDArray[np.float32], within: Flags) -> Iterator[NDArray[np.float32]]:
        """Sum terms (term by row) within each set of rows, for a block of conditions at a time.

        A block is set by term by condition.
        """
        if np.count_nonzero(within) * (len(terms) + _COPYING_COST) < within.size * len(terms):
            stored = products_within(terms.T, self._met, within)
        else:
            masked = (within[:, None] * terms).reshape(-1, terms.shape[1])
            stored = (masked @ self._met).reshape(len(within), len(terms), -1)
        size = max(_SUMS_PER_BLOCK // (len(within) * len(terms)), 1)
        for start in range(0, len(self.conditions), size):
            plus, minus = self._plus[start : start + size], self._minus[start : start + size]
            yield stored.take(plus, axis=2) - stored.take(minus, axis=2)


def products_within(left: NDArray[Any], right: NDArray[Any], within: Flags) -> NDArray[Any]:
    """`left.T @ right` on each set of rows. Both have the rows first."""
    left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
    sets = map(np.flatnonzero, within)
    return np.stack([left.take(rows, axis=0).T @ right.take(rows, axis=0) for rows in sets])


def _coarse_cuts(counts: Integers) -> list[int]:
    present = np.flatnonzero(counts[1:]) + 1
    if len(present) <= COARSE_CUTS:
        return [int(code) for code in present[:-1]]
    below = np.cumsum(counts[present])
    by_rows = np.searchsorted(below, below[-1] * np.arange(1, COARSE_CUTS) // COARSE_CUTS)
    # Cuts by values reach the tail of a column that is nearly all zeros.
    by_values = len(present) * np.arange(1, COARSE_CUTS, 2) // COARSE_CUTS
    return sorted({int(present[cut]) for cut in (*by_rows, *by_values)} - {present[-1]})
