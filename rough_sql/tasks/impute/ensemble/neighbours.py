"""A vote of the rows that are most like the incomplete one, over many columns at once.

A chain's granule must agree in every one of a few columns. A near twin may differ in any few.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from rough_sql.tasks.numeric import Floats, Integers

MOST_ROWS = 3_000
"""Each hole is compared with every donor, so a larger table gets no vote."""
MOST_COLUMNS = 24
SHARPNESSES = (5, 10, 20, 40, 80)
"""In nats: how much more a twin counts than a row that differs everywhere. One is chosen."""
_COMMON_WEIGHT = 0.3
"""Every column counts for this share of the mean weight, besides its own."""
_PRIOR_ROWS = 0.5
_LEAST_VARIETY = 0.05
"""Keeps the weight of a nearly constant column finite, and the sums within 16 bits."""
_UNIT = 4_096
"""Likeness is a whole number of 1 / _UNIT, so that its sums are exact."""
_FOLDS, _ROWS_AT_ONCE = 4, 128


@dataclass(frozen=True)
class Neighbours:
    columns: list[int]
    likenesses: list[Integers]
    """For each column, code by code: what it adds to the likeness of two rows."""
    donors: Integers
    """Column by donor: their codes. They are in the order of their values of the target."""
    counts: Integers
    """The donors with each of those values."""
    sharpness: float

    def scores(self, codes: Integers) -> Floats:
        """Row by value, in nats."""
        return np.asarray(self.at_sharpnesses(codes, [self.sharpness])[0])

    def at_sharpnesses(
        self, codes: Integers, sharpnesses: Sequence[float], own: Integers | None = None
    ) -> Floats:
        """The scores for each. For rows that are donors, `own` has the places to leave out."""
        votes = np.zeros((len(sharpnesses), len(codes), len(self.counts)))
        present = np.flatnonzero(self.counts)
        starts = (self.counts.cumsum() - self.counts)[present]
        for start in range(0, len(codes), _ROWS_AT_ONCE):
            some = slice(start, start + _ROWS_AT_ONCE)
            likeness = self._likeness(codes[some])
            if own is not None:
                likeness[np.arange(len(likeness)), own[some]] = -np.inf
            likeness -= likeness.max(axis=1, keepdims=True)
            for each, sharpness in zip(votes, sharpnesses, strict=True):
                masses = np.exp(likeness * np.float32(sharpness / _UNIT))
                each[some, present] = np.add.reduceat(masses, starts, axis=1)
        votes += _PRIOR_ROWS * (self.counts + 0.5) / (self.counts + 0.5).sum()
        return np.asarray(np.log(votes / votes.sum(axis=2, keepdims=True)))

    def _likeness(self, codes: Integers) -> Floats:
        """Row by donor."""
        total = np.zeros((len(codes), self.donors.shape[1]), np.int16)
        for column, table, donors in zip(self.columns, self.likenesses, self.donors, strict=True):
            # Either order gives the same. The slow step is done on the fewer lines.
            if len(codes) < len(table):
                total += table[codes[:, column]].take(donors, axis=1)
            else:
                total += table.take(donors, axis=1)[codes[:, column]]
        return total.astype(np.float32)


def fit_neighbours(
    codes: Integers, target: int, sizes: Mapping[int, int], numeric: Collection[int], held: Integers
) -> tuple[Neighbours, Floats]:
    """The vote, and its scores for the rows `held`, each left out of its own.

    `codes` is row by column. `sizes` has the target and the columns that may predict it.
    """
    truth, others = codes[:, target], [column for column in sizes if column != target]
    order = np.argsort(truth, kind="stable")
    unknown, *counts = np.bincount(truth, minlength=sizes[target] + 1)
    by_code = cache(lambda column: _by_code(codes[:, column], sizes[column], column in numeric))

    def weighed_without(rows: Integers) -> Neighbours:
        rest = np.delete(codes[:, [target, *others]], rows, axis=0)
        weights = _information(rest[:, 1:], rest[:, 0]) ** 0.5
        strongest = np.argsort(-weights, kind="stable")[:MOST_COLUMNS]
        columns, own = [others[place] for place in strongest], weights[strongest]
        own += _COMMON_WEIGHT * own.mean() + 1e-9
        likenesses = [
            np.round(_UNIT * share * by_code(column)).astype(np.int16)
            for column, share in zip(columns, own / own.sum(), strict=True)
        ]
        donors = codes.T[np.ix_(columns, order[unknown:])].astype(np.int16)
        return Neighbours(columns, likenesses, donors, np.array(counts), 0.0)

    # Columns that were weighed on the held rows would flatter the vote.
    tried = np.zeros((len(SHARPNESSES), len(held), sizes[target]))
    places = np.argsort(order) - unknown
    for fold in range(_FOLDS):
        rows = held[fold::_FOLDS]
        stand_in = weighed_without(rows)
        tried[:, fold::_FOLDS] = stand_in.at_sharpnesses(codes[rows], SHARPNESSES, places[rows])
    best = tried[:, np.arange(len(held)), truth[held] - 1].sum(axis=1).argmax()
    return replace(weighed_without(held[:0]), sharpness=float(SHARPNESSES[best])), tried[best]


def _information(codes: Integers, truth: Integers) -> Floats:
    """Each column's mutual information in nats, less what chance alone would give.

    `codes` is row by column.
    """
    sizes, values = codes.max(axis=0).astype(np.int64) + 1, truth.max() + 1
    starts = sizes.cumsum() - sizes
    by_column = partial(np.add.reduceat, indices=starts)
    keys = (codes + starts) * values + truth[:, None]
    # A line for each code of each column, and in it a count for each known value.
    counts = np.bincount(keys.ravel(), minlength=sizes.sum() * values).reshape(-1, values)[:, 1:]
    counts[starts] = 0
    by_code, by_value = counts.sum(axis=1), by_column(counts)
    rows = by_value.sum(axis=1).clip(min=1)
    expected = by_code[:, None] * np.repeat(by_value / rows[:, None], sizes, axis=0)
    ratios = np.divide(counts, expected, out=np.ones(counts.shape), where=counts > 0)
    gains = by_column((counts * np.log(ratios)).sum(axis=1))
    chance = (by_column(np.sign(by_code)) - 1) * (np.count_nonzero(by_value, axis=1) - 1) / 2
    return np.asarray((gains - chance.clip(min=0)).clip(min=0) / rows)


def _by_code(codes: Integers, size: int, is_number: bool) -> Floats:
    """A row's code by a donor's. A donor's missing cell counts as an average one."""
    counts = np.bincount(codes, minlength=size + 1)[1:]
    shares = counts / max(counts.sum(), 1)
    ranks = shares.cumsum() - shares / 2
    known = 1 - 2 * np.abs(ranks[:, None] - ranks) if is_number else np.eye(size)
    table = np.zeros((size + 1, size + 1))
    table[1:] = np.column_stack([known @ shares, known])
    # Where most rows agree, a difference says more.
    return np.asarray(table / max(1 - shares @ known @ shares, _LEAST_VARIETY) ** 0.5)
